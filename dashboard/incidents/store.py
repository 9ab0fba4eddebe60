"""What workers write: findings become incidents, and incidents end."""

import logging
from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from dashboard.cameras.models import Camera
from dashboard.incidents.models import Incident, Origin
from dashboard.incidents.signals import announce
from dashboard.incidents.types import FindingRecord

log = logging.getLogger(__name__)

ABANDONED_AFTER = timedelta(seconds=30)


def was_held_by_another(camera: Camera, record: FindingRecord) -> bool:
    """Then that worker saw the same thing, and this finding would double it."""
    return (
        camera.lease_epoch > record.epoch
        and camera.worker_id not in (None, record.worker_id)
        and camera.leased_at is not None
        and camera.leased_at <= record.started_at
    )


def save_snapshot(record: FindingRecord) -> str:
    name = f"snapshots/{record.raised_at:%Y/%m/%d}/{record.id}.jpg"
    try:
        return default_storage.save(name, ContentFile(record.snapshot))
    except OSError as error:  # the alarm matters more than its picture
        log.error("An incident has no snapshot: %s", error)
        return ""


@transaction.atomic
def store(record: FindingRecord) -> None:
    """Idempotent, and never touches what people have set."""
    camera = Camera.objects.filter(pk=record.camera_id).first()
    row = Incident.objects.filter(pk=record.id)
    if camera and was_held_by_another(camera, record) and not row.exists():
        return
    incident, _ = Incident.objects.get_or_create(
        id=record.id,
        defaults={
            "kind": record.kind,
            "origin": Origin.DEMO if record.is_demo else Origin.LIVE,
            "camera": camera,
            "camera_name": record.camera_name,
            "started_at": record.started_at,
            "raised_at": record.raised_at,
            "last_seen_at": record.raised_at,
        },
    )
    if record.snapshot and not incident.snapshot:
        row.update(snapshot=save_snapshot(record))
    if record.ended_at:
        row.update(ended_at=record.ended_at)
    announce(record.id)


def keep_open(ids: Collection[UUID]) -> None:
    Incident.objects.filter(pk__in=ids, ended_at=None).update(last_seen_at=timezone.now())


def end_abandoned() -> None:
    """Ends the incidents of a worker that died, at the last moment that it vouched for them."""
    stale = Incident.objects.filter(
        ended_at=None, last_seen_at__lt=timezone.now() - ABANDONED_AFTER
    )
    stale.update(ended_at=F("last_seen_at"))
