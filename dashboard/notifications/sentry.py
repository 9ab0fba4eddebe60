"""Tells of cameras that stay blind and workers that stay dead, and of their return."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from dashboard.cameras.models import Camera, Worker
from dashboard.cameras.states import State
from dashboard.notifications import outbox
from dashboard.notifications.models import SILENCE, Contact, Event, Notification, Outage

SILENT_FOR = timedelta(seconds=60)


def look() -> None:
    now = timezone.now()
    cameras = Camera.objects.filter(enabled=True, is_demo=False).with_state()
    blind = {camera.pk: camera for camera in cameras if camera.state is not State.LIVE}
    dead = set(Worker.objects.dead().values_list("pk", flat=True))
    outages = Outage.objects.select_related("camera", "worker")
    for outage in outages.exclude(Q(camera__in=blind) | Q(worker__in=dead)):
        close(outage)
    new = [Outage(camera_id=pk, since=now) for pk in blind] + [
        Outage(worker_id=pk, since=now) for pk in dead
    ]
    outages.filter(since__gt=now + SILENT_FOR).update(since=now)  # the clock was set back
    known = set(outages.values_list("camera", "worker"))
    Outage.objects.bulk_create(
        [o for o in new if (o.camera_id, o.worker_id) not in known], ignore_conflicts=True
    )
    if not (lasting := list(outages.filter(since__lte=now - SILENT_FOR))):
        return
    # Every time, so that someone who comes on duty hears of it too.
    told = Notification.objects.filter(about__in=[str(outage.pk) for outage in lasting])
    done = set(told.values_list("about", "contact"))
    for contact in Contact.objects.on_duty(now, SILENCE):
        for outage in (o for o in lasting if (str(o.pk), contact.pk) not in done):
            facts = {"subject": str(outage), "at": outage.since}
            if outage.worker:
                outbox.post(contact, Event.DEAD, outage.pk, now, **facts)
            elif (camera := blind.get(outage.camera_id or 0)) and camera.site_id == contact.site_id:
                detail = camera.explanation
                outbox.post(contact, Event.BLIND, outage.pk, now, detail=detail, **facts)


@transaction.atomic
def close(outage: Outage) -> None:
    """News of it that has not gone out yet is withdrawn. Those who had it hear that it is over."""
    told, now = Notification.objects.filter(about=str(outage.pk)), timezone.now()
    told.unclaimed().exclude(event=Event.BACK).delete()
    if outage.worker or (outage.camera and outage.camera.enabled):
        for contact in Contact.objects.filter(notifications__in=told, enabled=True):
            outbox.post(contact, Event.BACK, outage.pk, now, subject=str(outage), at=now)
    outage.delete()
