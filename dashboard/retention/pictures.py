"""Deletes snapshots and clips. Only files that a row names are ever deleted, and none that is held."""

import heapq
import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from dashboard.incidents.models import Clip, Incident, Sample
from dashboard.sites.models import Site

log = logging.getLogger(__name__)

MOST_AT_ONCE = 1000
USUAL_DAYS = Site().keep_pictures_days  # for an incident whose site was gone when it arrived


def held() -> QuerySet[Incident]:
    return Incident.objects.filter(held_at__isnull=False).order_by()


def loose_snapshots() -> QuerySet[Incident]:
    return Incident.objects.filter(held_at=None).exclude(snapshot="").order_by("raised_at")


def loose_clips() -> QuerySet[Clip]:
    return Clip.objects.exclude(pk__in=held().exclude(clip=None).values("clip")).order_by(
        "starts_at"
    )


def bytes_in(snapshots: QuerySet[Incident], clips: QuerySet[Clip]) -> int:
    sums = snapshots.aggregate(all=Sum("snapshot_size")), clips.aggregate(all=Sum("size"))
    return sum(each["all"] or 0 for each in sums)


def loose_bytes() -> int:
    return bytes_in(loose_snapshots(), loose_clips())


def held_bytes() -> int:
    return bytes_in(held().exclude(snapshot=""), Clip.objects.filter(pk__in=held().values("clip")))


@transaction.atomic
def delete_sample(sample: Sample) -> None:
    if Sample.objects.filter(pk=sample.pk).delete()[0]:
        Incident.objects.filter(pk=sample.pk).update(snapshot_size=F("snapshot_size") - sample.size)
        sample.file.delete(save=False)


def delete_unwanted_samples() -> None:
    """Faces that a site no longer keeps, and the old frames of held incidents, which are no evidence."""
    unwanted = Sample.objects.filter(is_blurred=False, incident__site__trains_on_faces=False)
    found = list(unwanted[:MOST_AT_ONCE])
    for site_id, days in Site.objects.values_list("pk", "keep_pictures_days"):
        old = held().filter(site=site_id, raised_at__lt=timezone.now() - timedelta(days=days))
        found += Sample.objects.filter(incident__in=old)[:MOST_AT_ONCE]
    for sample in found:
        try:
            delete_sample(sample)
        except OSError as error:
            log.error("A training frame cannot be deleted: %s", error)


@transaction.atomic
def delete_snapshot(pk: Any, name: str) -> None:
    if loose_snapshots().filter(pk=pk).update(snapshot="", snapshot_deleted=True):
        for sample in Sample.objects.filter(pk=pk):
            delete_sample(sample)
        default_storage.delete(name)


@transaction.atomic
def delete_clip(pk: Any, name: str) -> None:
    sharing = Incident.objects.filter(clip=pk).select_for_update().order_by("pk")
    if not any(sharing.values_list("held_at", flat=True)):
        Clip.objects.filter(pk=pk).delete()
        default_storage.delete(name)


def delete(snapshots: QuerySet[Incident], clips: QuerySet[Clip], most_bytes: float) -> None:
    """The oldest first. One that cannot be deleted keeps its row, and holds up no other."""
    of_snapshots = snapshots.values_list("raised_at", "pk", "snapshot", "snapshot_size")
    of_clips = clips.values_list("starts_at", "pk", "file", "size")
    for _, pk, name, size, remove in heapq.merge(
        [(*row, delete_snapshot) for row in of_snapshots[:MOST_AT_ONCE]],
        [(*row, delete_clip) for row in of_clips[:MOST_AT_ONCE]],
        key=lambda row: row[0],
    ):
        if most_bytes <= 0:
            return
        most_bytes -= size
        try:
            remove(pk, name)
        except OSError as error:
            log.error("Old evidence cannot be deleted: %s", error)


def delete_old() -> None:
    for site_id, days in [
        *Site.objects.values_list("pk", "keep_pictures_days"),
        (None, USUAL_DAYS),
    ]:
        cutoff = timezone.now() - timedelta(days=days)
        delete(
            loose_snapshots().filter(site=site_id, raised_at__lt=cutoff),
            loose_clips().filter(site=site_id, starts_at__lt=cutoff),
            float("inf"),
        )


def keep_under_ceiling() -> None:
    """Held evidence does not count, or enough of it would leave no room for any that is new."""
    while (excess := loose_bytes() - settings.MEDIA_LIMIT_BYTES) > 0:
        snapshots, clips = loose_snapshots(), loose_clips()
        # Neither kind may be deleted past the point to which the other's batch reaches.
        ends = (
            *snapshots.values_list("raised_at", flat=True)[MOST_AT_ONCE - 1 : MOST_AT_ONCE],
            *clips.values_list("starts_at", flat=True)[MOST_AT_ONCE - 1 : MOST_AT_ONCE],
        )
        if ends:
            snapshots = snapshots.filter(raised_at__lte=min(ends))
            clips = clips.filter(starts_at__lte=min(ends))
        delete(snapshots, clips, excess)
        if loose_bytes() - settings.MEDIA_LIMIT_BYTES >= excess:
            return
