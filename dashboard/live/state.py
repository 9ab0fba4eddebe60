"""What the live page shows, as JSON."""

from collections import Counter
from datetime import datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from dashboard.accounts.models import Visitor
from dashboard.cameras.models import Camera, Worker
from dashboard.incidents.models import Incident, Mute, Status
from dashboard.live.models import Handover
from dashboard.notifications import routing
from dashboard.notifications.models import Notification
from dashboard.sites.models import Site
from dashboard.wording import translated
from dashboard.zones.models import plans_of
from detector.rules import Rules, Zone, ZoneKind
from detector.vocabulary import Item, Kind

MOST_CARDS = 200  # of falls, of violations, and of those to review

type Json = dict[str, Any]


def iso(at: datetime | None) -> str | None:
    return at.isoformat() if at else None


def card(incident: Incident) -> Json:
    """It is in no language, since a worker pushes it to every page."""
    return {
        "id": str(incident.pk),
        "open": incident.status != Status.RESOLVED and incident.mute_id is None,
        "kind": incident.kind,
        "urgent": incident.is_urgent,
        "stayed_down": incident.escalated_at is not None,
        "low_confidence": incident.low_confidence,
        "site_id": incident.site_id,
        "camera_id": incident.camera_id,
        "camera": incident.camera_name,
        "zone": incident.rule.get("zone"),
        "origin": incident.origin,
        "status": incident.status,
        "acknowledged_by": incident.acknowledged_by,
        "resolved_by": incident.resolved_by,
        "started_at": iso(incident.started_at),
        "raised_at": iso(incident.raised_at),
        "ended_at": iso(incident.ended_at),
        "snapshot": bool(incident.snapshot),
        "no_clip": incident.clip_lost,
    }


def cards(user: Visitor) -> tuple[list[Json], int]:
    """With how many more are open. Those that nobody has acknowledged are the last to be left out."""
    incidents = (
        Incident.objects.visible_to(user).defer("trace", "spot").order_by("-status", "-raised_at")
    )
    urgent = Q(kind__in=[kind for kind in Kind if kind.is_urgent])
    alarms = incidents.alarms()
    groups = alarms.filter(urgent), alarms.exclude(urgent), incidents.to_review()
    listed = [card(incident) for group in groups for incident in group[:MOST_CARDS]]
    return listed, max(0, incidents.alerting().count() - len(listed))


def tile(camera: Camera, zones: tuple[Zone, ...], gear_labels: dict[Item, str]) -> Json:
    gear = [gear_labels[item].lower() for item in camera.required]
    ruled = [zone.name for zone in zones if zone.raises and not zone.is_trial]
    return {
        "id": camera.pk,
        "name": camera.name,
        "site_id": camera.site_id,
        "state": camera.state.value,
        "label": str(camera.state.label),
        "explanation": translated(camera.explanation),
        "is_demo": camera.is_demo,
        "watches": _(", ").join([_("Falls"), *gear, *ruled]),
        "zones": [
            {"name": z.name, "kind": z.kind, "outline": z.outline, "is_trial": z.is_trial}
            for z in zones
            if z.kind is not ZoneKind.MASK  # which is in the picture already
        ],
    }


def tiles(user: Visitor) -> list[Json]:
    cameras, now = list(Camera.objects.visible_to(user).with_state()), timezone.now()
    plans, gear_labels = plans_of([camera.pk for camera in cameras]), Worker.objects.gear_labels()
    return [tile(c, plans[c.pk].apply(Rules(), now).zones, gear_labels) for c in cameras]


def sites(user: Visitor) -> list[Json]:
    covered, notes = routing.sites_with_someone_to_tell(), Handover.objects.in_bulk()
    failing = Notification.objects.visible_to(user).failing().order_by()
    unreached = Counter(
        site for site, _ in failing.values_list("contact__site", "contact").distinct()
    )
    return [
        {
            "id": site.pk,
            "name": site.name,
            "time_zone": site.time_zone,
            "nobody_to_tell": site.pk not in covered,
            "unreached": unreached[site.pk],
            "handover": handover(notes.get(site.pk) or Handover()),
        }
        for site in Site.objects.visible_to(user)
    ]


def handover(note: Handover) -> Json:
    return {"text": note.text, "author": note.author, "at": iso(note.at), "version": note.version}


def everything(user: Visitor) -> Json:
    listed, unlisted = cards(user)
    mutes = Mute.objects.visible_to(user).running().order_by("until", "pk")
    own_sites = sites(user)
    workers = Worker.objects.all() if own_sites else Worker.objects.none()
    return {
        "sites": own_sites,
        "cameras": tiles(user),
        "devices": sorted(workers.alive().values_list("device", flat=True)),
        "strained_workers": sorted(
            workers.alive().filter(is_strained=True).values_list("host", flat=True)
        ),
        "dead_workers": [
            {"id": str(worker.pk), "host": worker.host, "seen_at": iso(worker.seen_at)}
            for worker in workers.dead()
        ],
        "mutes": [
            row | {"until": iso(row["until"])}
            for row in mutes.values("id", "camera_id", "kind", "spot", "set_by", "until")
        ],
        "unlisted": unlisted,
        "cards": listed,
    }
