"""Muting a spot: what happens there is still recorded, but alarms nobody. Falls are never muted."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from dashboard.audit import log
from dashboard.incidents import handling
from dashboard.incidents.models import Incident, Mute
from dashboard.incidents.signals import announce, incident_alarmed, wall_changed

MARGIN = 0.03  # of the picture, since nobody stands quite still
WHOLE_PICTURE = [0, 0, 1, 1]


def around(incidents: Sequence[Incident]) -> list[float]:
    x1, y1, x2, y2 = zip(*(incident.spot or WHOLE_PICTURE for incident in incidents), strict=True)
    edges = min(x1) - MARGIN, min(y1) - MARGIN, max(x2) + MARGIN, max(y2) + MARGIN
    return [round(min(1, max(0, edge)), 3) for edge in edges]


def covering(camera_id: int, kind: str, spot: list[float] | None) -> Mute | None:
    x1, y1, x2, y2 = spot or WHOLE_PICTURE
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    mutes = Mute.objects.running().filter(camera=camera_id, kind=kind).order_by("-until")
    return next(
        (m for m in mutes if m.spot[0] <= x <= m.spot[2] and m.spot[1] <= y <= m.spot[3]), None
    )


@transaction.atomic
def mute(incidents: Sequence[Incident], name: str, length: timedelta) -> None:
    """One mute for each camera and kind among them, around all of their people."""
    key = attrgetter("camera_id", "kind")
    mutable = sorted((i for i in incidents if i.camera_id and not i.is_urgent), key=key)
    for (camera_id, kind), group in groupby(mutable, key):
        alike = list(group)
        made = Mute.objects.create(
            camera_id=camera_id,
            kind=kind,
            spot=around(alike),
            set_by=name,
            until=timezone.now() + length,
        )
        log.record_change(name, made.camera.site, str(made), {}, made.settings())
        for incident in alike:
            if Incident.objects.filter(pk=incident.pk).unresolved().update(mute=made):
                announce(incident.pk)
    wall_changed()


@transaction.atomic
def lift(mute: Mute, name: str) -> None:
    log.record_change(name, mute.camera.site, str(mute), mute.settings(), {})
    close(mute)


def close_expired() -> None:
    for mute in Mute.objects.filter(until__lte=timezone.now()):
        close(mute)


@transaction.atomic
def close(mute: Mute) -> None:
    """What is over by now was answered by the mute. What still goes on becomes an alarm."""
    muted = list(mute.incidents.unresolved())
    mute.delete()
    for incident in muted:
        if incident.ended_at:
            handling.resolve(incident, mute.set_by)
            continue
        incident.mute = covering(mute.camera_id, incident.kind, incident.spot)
        incident.save(update_fields=["mute"])
        incident_alarmed.send(Incident, incident=incident)
        announce(incident.pk)
    wall_changed()
