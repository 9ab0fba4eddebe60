"""What people do with an incident. Of two who act at once, the first stays on record."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, F, Value, When
from django.utils import timezone

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.incidents.models import Incident, Review, Status
from dashboard.incidents.signals import announce
from dashboard.sites.models import Day


def audit(incident: Incident, name: str, what: str) -> None:
    log.record(
        name, incident.site, Action.CHANGED, str(incident), what, incident.get_absolute_url()
    )


def coarse_seconds(wait: timedelta) -> int:
    """To the second for two minutes, then to the minute, and from two hours on to the hour."""
    seconds = max(0, wait.total_seconds())
    unit = 1 if seconds < 120 else 60 if seconds < 7200 else 3600
    return unit * round(seconds / unit)


@transaction.atomic
def acknowledge(incident: Incident, name: str, at: datetime | None = None) -> None:
    row, at = Incident.objects.filter(pk=incident.pk, status=Status.NEW), at or timezone.now()
    waited_s = coarse_seconds(at - incident.raised_at)
    if row.update(
        status=Status.ACKNOWLEDGED, acknowledged_at=at, acknowledged_by=name, waited_s=waited_s
    ):
        audit(incident, name, "Acknowledged")
        Day.objects.touch(incident.site_id, [incident.day])
        announce(incident.pk)


@transaction.atomic
def resolve(incident: Incident, name: str, note: str = "", at: datetime | None = None) -> None:
    """The note of someone who comes second is kept under the first's."""
    row = Incident.objects.filter(pk=incident.pk)
    if row.unresolved().update(
        status=Status.RESOLVED, resolved_at=at or timezone.now(), resolved_by=name
    ):
        audit(incident, name, "Resolved")
        announce(incident.pk)
    if note:
        incident.notes.get_or_create(author=name, text=note)


@transaction.atomic
def review(incident: Incident, name: str, outcome: Review, note: str = "") -> bool:
    """A judged incident needs nothing more, so this also resolves it. False if it was judged already."""
    row, now = Incident.objects.filter(pk=incident.pk), timezone.now()
    is_first = row.filter(review=Review.UNREVIEWED).update(
        review=outcome, reviewed_at=now, reviewed_by=name
    )
    if is_first:
        audit(incident, name, f"Review: {outcome.name.capitalize()}")
    resolve(incident, name, note, now)
    if is_first:
        Day.objects.touch(incident.site_id, [incident.day])
    return bool(is_first)


@transaction.atomic
def undo_review(incident: Incident, name: str) -> bool:
    """What only the review had resolved is open again."""
    row = Incident.objects.filter(pk=incident.pk).exclude(review=Review.UNREVIEWED)
    as_before = Case(
        When(acknowledged_at=None, then=Value(Status.NEW)), default=Value(Status.ACKNOWLEDGED)
    )
    row.filter(resolved_at=F("reviewed_at")).update(
        status=as_before, resolved_at=None, resolved_by=""
    )
    if was_reviewed := row.update(review=Review.UNREVIEWED, reviewed_at=None, reviewed_by=""):
        audit(incident, name, "Review undone")
        Day.objects.touch(incident.site_id, [incident.day])
        announce(incident.pk)
    return bool(was_reviewed)


def judge(incident: Incident, name: str, outcome: Review, note: str = "") -> bool:
    """To judge it unreviewed is to undo its review."""
    if outcome == Review.UNREVIEWED:
        return undo_review(incident, name)
    return review(incident, name, outcome, note)


@transaction.atomic
def hold(incident: Incident, name: str, *, wanted: bool) -> None:
    row = Incident.objects.filter(pk=incident.pk, held_at__isnull=wanted)
    if row.update(held_at=timezone.now() if wanted else None, held_by=name if wanted else ""):
        audit(incident, name, "Put on hold" if wanted else "Hold released")
