"""What the live page shows, as JSON."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse

from dashboard.accounts.models import Visitor
from dashboard.cameras.models import Camera, Worker
from dashboard.incidents.models import Incident
from detector.vocabulary import Kind

MOST_CARDS = 50  # of falls, and of the rest
WATCH_FOR = timedelta(seconds=20)

type Json = dict[str, Any]


def card(incident: Incident) -> Json:
    return {
        "id": str(incident.pk),
        "kind": incident.kind,
        "label": incident.get_kind_display(),
        "camera_id": incident.camera_id,
        "camera": incident.camera_name,
        "origin": incident.origin,
        "status": incident.status,
        "acknowledged_by": incident.acknowledged_by,
        "started_at": incident.started_at.isoformat(),
        "raised_at": incident.raised_at.isoformat(),
        "ended": incident.ended_at is not None,
        "duration": incident.duration,
        "url": incident.get_absolute_url(),
        "snapshot": reverse("incident-snapshot", args=[incident.pk]) if incident.snapshot else None,
    }


def tile(camera: Camera) -> Json:
    return {
        "id": camera.pk,
        "name": camera.name,
        "state": camera.state.value,
        "label": camera.state.label,
        "explanation": camera.explanation,
        "is_demo": camera.is_demo,
        "watches": ", ".join(["Falls", *(item.label.lower() for item in camera.required)]),
    }


def everything(user: Visitor) -> Json:
    unresolved = Incident.objects.visible_to(user).unresolved()
    falls, gear = unresolved.filter(kind=Kind.FALL), unresolved.exclude(kind=Kind.FALL)
    workers = Worker.objects.visible_to(user).alive()
    cards = [card(incident) for part in (falls, gear) for incident in part[:MOST_CARDS]]
    return {
        "cameras": [tile(camera) for camera in Camera.objects.visible_to(user).with_state()],
        "devices": sorted(workers.values_list("device", flat=True)),
        "incidents": {"cards": cards, "unlisted": max(0, unresolved.count() - len(cards))},
    }


def ask_for_pictures(user: Visitor) -> None:
    running_out = Q(watched_until=None) | Q(watched_until__lt=Now() + WATCH_FOR / 2)
    # Row by row, so as never to hold one camera's lock while waiting for another's.
    for pk in list(
        Camera.objects.visible_to(user).filter(running_out).values_list("pk", flat=True)
    ):
        Camera.objects.filter(pk=pk).update(watched_until=Now() + WATCH_FOR)
