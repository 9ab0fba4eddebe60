"""An upload's way from waiting to done. Claims are conditional UPDATEs, so any worker may take one."""

import time
from collections.abc import Collection
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from uuid import uuid7

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dashboard import claims
from dashboard.incidents import disk, store
from dashboard.incidents.models import Incident
from dashboard.incidents.types import ClipRecord, FindingRecord
from dashboard.sites.models import NAME_LENGTH, Site
from dashboard.uploads.models import OPEN, State, Upload
from dashboard.uploads.types import Job, Outcome
from detector.rules import Rules
from detector.vocabulary import Item

QUERY_KEPT_FOR = timedelta(minutes=5)
MOST_OPEN, POLL_S = 100, 0.05


def add(file: UploadedFile[bytes], site: Site | None, gear: Collection[str], name: str) -> Upload:
    if Upload.objects.filter(site=site, state__in=OPEN).count() >= MOST_OPEN:
        text = _("%(count)d files are waiting already.")
        raise ValidationError(text, "busy", {"count": MOST_OPEN})
    if not disk.has_room(file.size or 0):
        raise ValidationError(_("The disk has no room for this file."), "full")
    given = Path("".join(filter(str.isprintable, file.name or "")))
    return Upload.objects.create(
        site=site,
        name=given.stem[: NAME_LENGTH - len(suffix := given.suffix[:10])] + suffix,
        file=default_storage.save(f"uploads/{uuid7().hex}", file),
        required_gear=list(gear),
        uploaded_by=name,
    )


def take(state: State) -> Job | None:
    free = claims.free(Upload.objects.filter(state=state)).order_by("pk")
    while upload := free.select_related("site").first():
        row = free.filter(pk=upload.pk)
        if upload.attempts >= claims.MOST_ATTEMPTS:
            close(row, Outcome(State.FAILED, claims.CRASHED))
        elif claim := claims.take(row):
            rules = Rules(
                tuple(item for item in Item if item in upload.required_gear),
                **upload.site.privacy if upload.site else {},
            )
            about = upload.site_id, upload.name, Path(upload.file.path), upload.at
            return Job(upload.pk, claim, *about, rules, is_checked=state == State.CHECKED)
    return None


def claimed(job: Job) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=job.upload_id, claim=job.claim, state__in=OPEN)


@transaction.atomic
def keep(job: Job, record: FindingRecord | ClipRecord) -> None:
    """A second attempt finds the same things under the same ids, and so doubles none."""
    if not claimed(job).select_for_update().exists():
        return
    if isinstance(record, ClipRecord):
        store.store_clip(record)
    else:
        store.store(record)


def finish(job: Job, outcome: Outcome) -> None:
    if outcome.state == State.CHECKED:
        claimed(job).update(state=outcome.state, **claims.UNCLAIMED)
    else:
        close(claimed(job), outcome)


@transaction.atomic
def close(uploads: QuerySet[Upload], outcome: Outcome) -> None:
    still_open = uploads.filter(state__in=OPEN).select_for_update()
    for pk, name in list(still_open.values_list("pk", "file")):
        Upload.objects.filter(pk=pk).update(file="", claimed_until=None, **asdict(outcome))
        default_storage.delete(name)


def cancel(uploads: QuerySet[Upload]) -> None:
    close(uploads, Outcome(State.CANCELLED))


def answer(query: Upload, within_s: float) -> Upload:
    """Waits for a worker. Nothing of the query is left afterwards."""
    row, until_s = Upload.objects.filter(pk=query.pk), time.monotonic() + within_s
    try:
        while (query := row.get()).is_open and time.monotonic() < until_s:
            if connection.vendor != "sqlite" and not connection.in_atomic_block:
                connection.close()  # back to the pool, which pages need meanwhile
            time.sleep(POLL_S)
        return query
    finally:
        cancel(row)
        row.delete()


def forget_old(site: Site) -> None:
    now = timezone.now()
    abandoned = Upload.objects.filter(site=None, at__lt=now - QUERY_KEPT_FOR)
    old = site.uploads.filter(at__lt=now - timedelta(days=site.keep_pictures_days))
    cancel(abandoned | old)
    abandoned.delete()
    old.exclude(picture=b"").update(picture=b"")
    old.exclude(pk__in=Incident.objects.filter(upload__in=old).values("upload")).delete()
