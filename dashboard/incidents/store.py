"""What workers write: findings become incidents, and incidents end."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import timedelta
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from dashboard.cameras.models import Camera
from dashboard.incidents import mutes
from dashboard.incidents.models import Clip, Incident, Origin
from dashboard.incidents.signals import announce, incident_alarmed
from dashboard.incidents.types import ClipRecord, FindingRecord, Ongoing, Sighted
from dashboard.sites.models import Site
from detector.vocabulary import Kind

log = logging.getLogger(__name__)

ABANDONED_AFTER = timedelta(seconds=30)
RESUMABLE_FOR = timedelta(minutes=10)
SAME_MOMENT = timedelta(milliseconds=100)


def was_held_by_another(camera: Camera, record: FindingRecord) -> bool:
    """Then that worker saw the same thing, and this finding would double it."""
    return (
        camera.lease_epoch > record.epoch
        and camera.worker_id not in (None, record.worker_id)
        and camera.leased_at is not None
        and camera.leased_at <= record.started_at
    )


def save_file(name: str, content: bytes) -> str:
    try:
        return default_storage.save(name, ContentFile(content))
    except OSError as error:  # the alarm matters more than its evidence
        log.error("An incident lacks evidence: %s", error)
        return ""


@transaction.atomic
def store(record: FindingRecord) -> None:
    """Idempotent, and never touches what people have set."""
    camera = Camera.objects.filter(pk=record.camera_id).first()
    row = Incident.objects.filter(pk=record.id)
    if camera and was_held_by_another(camera, record) and not row.exists():
        return
    incident, is_news = Incident.objects.get_or_create(
        id=record.id,
        defaults={
            "kind": record.kind,
            "origin": record.origin,
            "rule": record.rule,
            "model_version": record.model_version,
            "site": Site.objects.filter(pk=record.site_id).first(),
            "low_confidence": record.low_confidence,
            "camera": camera,
            "camera_name": record.camera_name,
            "started_at": record.started_at,
            "raised_at": record.raised_at,
            "last_seen_at": record.started_at,
            "spot": record.spot,
            "mute": mutes.covering(record.camera_id, record.kind, record.spot),
        },
    )
    if record.snapshot and not incident.snapshot:
        name = f"snapshots/{record.raised_at:%Y/%m/%d}/{record.id}.jpg"
        row.update(snapshot=save_file(name, record.snapshot))
    if record.escalated_at and row.filter(escalated_at=None).update(
        escalated_at=record.escalated_at
    ):
        incident.escalated_at, is_news = record.escalated_at, True
    if record.ended_at:
        row.update(ended_at=record.ended_at, trace=None)
    if is_news:
        incident_alarmed.send(Incident, incident=incident)
    announce(record.id)


def store_clip(record: ClipRecord) -> None:
    """Idempotent. A clip whose findings were all turned away is dropped."""
    rows = Incident.objects.filter(pk__in=record.incident_ids, site__isnull=False)
    if not (first := rows.first()):
        return
    if name := save_file(f"clips/{record.starts_at:%Y/%m/%d}/{record.id}.mp4", record.video):
        fields = {"site": first.site, "starts_at": record.starts_at, "file": name}
        rows.update(clip=Clip.objects.get_or_create(id=record.id, defaults=fields)[0])


def keep_open(sightings: Mapping[UUID, Sighted]) -> None:
    """Notes where each person was last seen. That reopens an incident that was taken for abandoned."""
    for pk, last in sightings.items():
        newer = Incident.objects.filter(
            pk=pk, trace__isnull=False, last_seen_at__lt=last.at - SAME_MOMENT
        )
        newer.update(
            last_seen_at=last.at, ended_at=None, trace={"xyxy": last.xyxy, "colours": last.colours}
        )


def ongoing(camera_ids: Collection[int]) -> defaultdict[int | None, list[Ongoing]]:
    by_camera = defaultdict(list)
    for i in Incident.objects.filter(camera__in=camera_ids, trace__isnull=False):
        if i.trace:
            last = Sighted(i.last_seen_at, **i.trace)
            times = i.started_at, i.raised_at, i.escalated_at
            by_camera[i.camera_id].append(
                Ongoing(i.pk, Kind(i.kind), *times, last, is_trial=i.origin == Origin.TRIAL)
            )
    return by_camera


def end_abandoned() -> None:
    """Ends the incidents of dead workers and cameras, at the last moment that their people were seen."""
    unfinished, now = Incident.objects.filter(trace__isnull=False), timezone.now()
    unfinished.filter(ended_at=None, last_seen_at__lt=now - ABANDONED_AFTER).update(
        ended_at=F("last_seen_at")
    )
    unfinished.filter(last_seen_at__lt=now - RESUMABLE_FOR).update(trace=None)
