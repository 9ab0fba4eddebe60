"""What the live page shows, as JSON."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse

from dashboard.accounts.models import Visitor
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras.models import Camera, Worker
from dashboard.incidents.models import Incident
from dashboard.sites.models import Site
from detector.vocabulary import Item, Kind

MOST_CARDS = 50  # of falls, of violations, and of those to review
WATCH_FOR = timedelta(seconds=20)

type Json = dict[str, Any]


def card(incident: Incident) -> Json:
    return {
        "id": str(incident.pk),
        "kind": incident.kind,
        "label": incident.label,
        "urgent": incident.is_urgent,
        "low_confidence": incident.low_confidence,
        "camera_id": incident.camera_id,
        "camera": incident.camera_name,
        "zone": incident.rule.get("zone"),
        "time_zone": incident.site and incident.site.time_zone,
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


def tile(camera: Camera, gear_labels: dict[Item, str]) -> Json:
    zones = (zone for zone in camera.zones.all() if zone.raises and not zone.is_trial)
    watched = [*(gear_labels[item].lower() for item in camera.required), *map(str, zones)]
    return {
        "id": camera.pk,
        "name": camera.name,
        "site": camera.site.name,
        "state": camera.state.value,
        "label": camera.state.label,
        "explanation": camera.explanation,
        "is_demo": camera.is_demo,
        "watches": ", ".join(["Falls", *watched]),
    }


def everything(user: Visitor) -> Json:
    incidents, workers = Incident.objects.visible_to(user).select_related("site"), Worker.objects
    cameras = Camera.objects.visible_to(user).with_state().select_related("site")
    urgent = Q(kind__in=[kind for kind in Kind if kind.is_urgent])
    groups = (
        incidents.alarms().filter(urgent),
        incidents.alarms().exclude(urgent),
        incidents.to_review(),
    )
    cards = [card(incident) for group in groups for incident in group[:MOST_CARDS]]
    gear_labels = workers.gear_labels()
    return {
        "cameras": [tile(camera, gear_labels) for camera in cameras.prefetch_related("zones")],
        "devices": sorted(workers.alive().values_list("device", flat=True)),
        "incidents": {
            "cards": cards,
            "unlisted": max(0, incidents.alerting().count() - len(cards)),
        },
    }


def note_watching(user: Visitor) -> None:
    for site in Site.objects.visible_to(user).exclude(cameras=None):
        log.record_look(user, site, Action.WATCHED, "The live page")


def ask_for_pictures(user: Visitor) -> None:
    running_out = Q(watched_until=None) | Q(watched_until__lt=Now() + WATCH_FOR / 2)
    # Row by row, so as never to hold one camera's lock while waiting for another's.
    for pk in list(
        Camera.objects.visible_to(user).filter(running_out).values_list("pk", flat=True)
    ):
        Camera.objects.filter(pk=pk).update(watched_until=Now() + WATCH_FOR)
