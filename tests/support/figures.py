"""Time and incidents at chosen moments, entered the way that workers and reviewers enter them."""

from datetime import UTC, datetime, timedelta
from uuid import uuid7

from dashboard.cameras.models import Spell
from dashboard.incidents import handling
from dashboard.incidents.models import Incident, Review
from dashboard.incidents.store import store
from dashboard.reports import ledger
from dashboard.reports.models import Ledger
from dashboard.reports.types import Stint, Timesheet
from tests.support.records import finding

HOUR_MS = 3_600_000


def local(site, text):
    return datetime.fromisoformat(text).replace(tzinfo=site.zone).astimezone(UTC)


def raised(camera, at, kind="no_helmet", review=None, answered_s=None, **fields):
    store(record := finding(camera, kind=kind, started_at=at, raised_at=at, **fields))
    incident = Incident.objects.get(pk=record.id)
    if answered_s is not None:
        handling.acknowledge(incident, "anna", at + timedelta(seconds=answered_s))
    if review:
        handling.review(incident, "maria", Review(review))
    return Incident.objects.get(pk=record.id)


def timesheet(camera, at, zone="", origin="live", epoch=0, **hours):
    times = {f"{name}_ms": round(count * HOUR_MS) for name, count in hours.items()}
    about = camera.site_id, camera.pk, camera.name, origin, uuid7(), epoch
    return Timesheet(uuid7(), (Stint(*about, at, zone, times),))


def observed(camera, at, zone="", **hours):
    ledger.store_timesheet(timesheet(camera, at, zone, **hours))


def was_live(camera, start, end):
    Spell.objects.create(
        site=camera.site,
        camera=camera,
        camera_name=camera.name,
        state="live",
        started_at=start,
        until=end,
    )


def book_only(site, start, end):
    """As if the cameras had existed for just this time, which spares booking all the days since."""
    site.cameras.update(added_at=start)
    ledger.enter(ledger.coverage_in(site, start, end))
    Ledger.objects.create(site=site, booked_until=datetime(2999, 1, 1, tzinfo=UTC))
