"""What workers write: findings become incidents, and incidents end."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from dashboard.cameras.models import Camera
from dashboard.incidents import disk, mutes
from dashboard.incidents.models import Clip, Incident, Origin, Sample
from dashboard.incidents.signals import announce, incident_alarmed
from dashboard.incidents.types import ClipRecord, FindingRecord, Ongoing, Sighted
from dashboard.sites.calendar import Calendar
from dashboard.sites.models import Day, Site
from detector.vocabulary import Kind

ABANDONED_AFTER = timedelta(seconds=30)
RESUMABLE_FOR = timedelta(minutes=10)
SIGHTINGS_EVERY = timedelta(seconds=2)
SET_BACK = timedelta(seconds=30)  # a time this far ahead is from before the clock was


def was_held_by_another(camera: Camera, worker_id: UUID, epoch: int, at: datetime) -> bool:
    """Then that worker saw the same thing, and what this one saw would double it."""
    return (
        camera.lease_epoch > epoch
        and camera.worker_id not in (None, worker_id)
        and camera.leased_at is not None
        and camera.leased_at <= at
    )


def store_frame(record: FindingRecord, site: Site | None) -> int:
    """Returns its size. The site may have stopped keeping faces since the record was made."""
    if not (record.frame and site and (record.frame_is_blurred or site.trains_on_faces)):
        return 0
    if not (
        saved := disk.save(f"frames/{record.raised_at:%Y/%m/%d}/{record.id}.jpg", record.frame)
    ):
        return 0
    fields = {
        "file": saved.name,
        "size": saved.size,
        "sha256": saved.sha256,
        "labels": record.labels,
    }
    Sample.objects.update_or_create(
        incident_id=record.id, defaults=fields | {"is_blurred": record.frame_is_blurred}
    )
    return saved.size


@transaction.atomic
def store(record: FindingRecord) -> bool:
    """Idempotent, and never touches what people have set. True if the incident is new."""
    camera = Camera.objects.filter(pk=record.camera_id).first()
    row = Incident.objects.filter(pk=record.id)
    lease = record.worker_id, record.epoch
    # Missing gear is still to be seen when another takes over, but a fall that had begun is not.
    captured_at = record.started_at if Kind(record.kind).is_urgent else record.raised_at
    if camera and was_held_by_another(camera, *lease, captured_at) and not row.exists():
        return False
    site = Site.objects.filter(pk=record.site_id).first()
    calendar = site.calendar if site else Calendar(ZoneInfo("UTC"))
    incident, is_new = Incident.objects.get_or_create(
        id=record.id,
        defaults={
            "kind": record.kind,
            "origin": record.origin,
            "rule": record.rule,
            "rule_zone": record.rule.get("zone", ""),
            "model_version": record.model_version,
            "site": site,
            "zone": record.zone,
            "upload_id": record.upload_id,
            **calendar.moment(record.raised_at)._asdict(),
            "clip_lost": not disk.has_room(),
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
    is_news = is_new
    if record.snapshot and not (incident.snapshot or incident.snapshot_deleted):
        name = f"snapshots/{record.raised_at:%Y/%m/%d}/{record.id}.jpg"
        if saved := disk.save(name, record.snapshot):
            size = saved.size + store_frame(record, site)
            row.update(snapshot=saved.name, snapshot_size=size, snapshot_sha256=saved.sha256)
    if record.escalated_at and row.filter(escalated_at=None).update(
        escalated_at=record.escalated_at
    ):
        incident.escalated_at, is_news = record.escalated_at, True
    if record.ended_at:
        is_stale = (
            camera and camera.lease_epoch > record.epoch
        )  # the next holder may still see them
        over = row.filter(last_seen_at__lte=record.ended_at + SIGHTINGS_EVERY) if is_stale else row
        over.update(ended_at=record.ended_at, trace=None)
    if is_news:
        incident_alarmed.send(Incident, incident=incident)
    if is_new:
        Day.objects.touch(incident.site_id, [incident.day])
    announce(record.id)
    return is_new


def store_clip(record: ClipRecord) -> None:
    """Idempotent. A clip whose findings were all turned away is dropped."""
    rows = Incident.objects.filter(pk__in=record.incident_ids, site__isnull=False)
    if not (first := rows.first()):
        return
    saved = disk.save(f"clips/{record.starts_at:%Y/%m/%d}/{record.id}.mp4", record.video)
    if not saved:
        rows.update(clip_lost=True)
        return
    fields: dict[str, Any] = {"file": saved.name, "size": saved.size, "sha256": saved.sha256}
    clip, _ = Clip.objects.get_or_create(
        id=record.id, defaults=fields | {"site": first.site, "starts_at": record.starts_at}
    )
    rows.update(clip=clip, clip_lost=False)


def keep_open(sightings: Mapping[UUID, Sighted]) -> None:
    """Notes where each person was last seen. That reopens an incident that was taken for abandoned."""
    rows = Incident.objects.filter(trace__isnull=False).order_by()
    for pk, noted_at in list(rows.filter(pk__in=list(sightings)).values_list("pk", "last_seen_at")):
        if not -SET_BACK < (last := sightings[pk]).at - noted_at < SIGHTINGS_EVERY:
            trace = {"xyxy": last.xyxy, "colours": last.colours}
            rows.filter(pk=pk).update(last_seen_at=last.at, ended_at=None, trace=trace)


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
    lately = now - ABANDONED_AFTER, now + SET_BACK
    unfinished.filter(ended_at=None).exclude(last_seen_at__range=lately).update(
        ended_at=F("last_seen_at")
    )
    unfinished.filter(last_seen_at__lt=now - RESUMABLE_FOR).update(trace=None)
