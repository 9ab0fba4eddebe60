"""Enters time in the tallies: people's as workers send it, and cameras' from their spells."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from itertools import chain
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Min, OuterRef, Subquery
from django.utils import timezone

from dashboard.cameras.models import Camera, Spell
from dashboard.cameras.states import State
from dashboard.incidents.models import Origin
from dashboard.incidents.store import was_held_by_another
from dashboard.reports.models import Ledger, Receipt, Tally
from dashboard.reports.types import TIMES, Timesheet
from dashboard.sites.calendar import whole_minute
from dashboard.sites.models import Day, Site

MS = timedelta(milliseconds=1)
SETTLED_AFTER = timedelta(seconds=45)  # a fault is dated back to when it began
BOOKED_AT_ONCE = timedelta(hours=6)
RECEIPTS_KEPT_FOR = timedelta(days=7)


class Place(NamedTuple):
    site_id: int
    camera_id: int | None
    day: date
    hour: int
    shift: str
    zone: str
    camera_name: str
    origin: str


type Entries = defaultdict[Place, Counter[str]]

COLUMNS = (*Place._fields, *TIMES)
ADD = f"""
INSERT INTO {Tally._meta.db_table} AS tally ({", ".join(COLUMNS)})
VALUES ({", ".join(["%s"] * len(COLUMNS))})
ON CONFLICT (camera_id, day, hour, shift, zone) DO UPDATE
SET {", ".join(f"{name} = tally.{name} + excluded.{name}" for name in TIMES)}
"""


def enter(entries: Entries) -> None:
    """In one order for all, so that two who enter at once cannot deadlock."""
    places, days = sorted(entries, key=repr), defaultdict(set)
    with connection.cursor() as cursor:
        cursor.executemany(ADD, [(*p, *(entries[p][name] for name in TIMES)) for p in places])
    for place in places:
        days[place.site_id].add(place.day)
    for site_id in days:
        Day.objects.touch(site_id, days[site_id])


@transaction.atomic
def store_timesheet(sheet: Timesheet) -> None:
    if not Receipt.objects.get_or_create(id=sheet.id)[1]:
        return
    sites = Site.objects.filter(pk__in={stint.site_id for stint in sheet.stints})
    calendars = {site.pk: site.calendar for site in sites}
    cameras = Camera.objects.in_bulk({stint.camera_id for stint in sheet.stints})
    entries: Entries = defaultdict(Counter)
    for stint in sheet.stints:
        camera, calendar = cameras.get(stint.camera_id), calendars.get(stint.site_id)
        lease = stint.worker_id, stint.epoch
        if calendar and not (camera and was_held_by_another(camera, *lease, stint.minute)):
            where = (
                stint.site_id,
                camera.pk if camera else None,
                *calendar.moment(stint.minute),
                stint.zone,
            )
            entries[Place(*where, stint.camera_name, stint.origin)].update(stint.times)
    enter(entries)


def monitored(site: Site, start: datetime, end: datetime) -> dict[int, list[tuple[datetime, ...]]]:
    """Each camera's live spells that may reach into this time."""
    earlier = Spell.objects.filter(camera=OuterRef("pk"), started_at__lt=start).values("pk")[:1]
    running = site.cameras.order_by().values(latest=Subquery(earlier))
    live = Spell.objects.filter(state=State.LIVE).values_list("camera", "started_at", "until")
    spells = defaultdict(list)
    for camera_id, *times in chain(
        live.filter(pk__in=running),
        live.filter(site=site, started_at__gte=start, started_at__lt=end),
    ):
        spells[camera_id].append(tuple(times))
    return spells


def coverage_in(site: Site, start: datetime, end: datetime) -> Entries:
    """A camera is due from when it was added, whether or not any worker ever took it."""
    spells, stretches = monitored(site, start, end), list(site.calendar.stretches(start, end))
    entries: Entries = defaultdict(Counter)
    for camera in site.cameras.order_by().only("site", "name", "is_demo", "added_at"):
        origin = Origin.DEMO if camera.is_demo else Origin.LIVE
        for moment, began, until in stretches:
            if (since := max(began, camera.added_at)) < until:
                overlaps = ((min(until, b) - max(since, a)) // MS for a, b in spells[camera.pk])
                due_ms = (until - since) // MS
                seen_ms = min(due_ms, sum(max(0, overlap) for overlap in overlaps))
                place = Place(site.pk, camera.pk, *moment, "", camera.name, origin.value)
                entries[place].update(due_ms=due_ms, monitored_ms=seen_ms)
    return entries


def book_coverage(site: Site) -> None:
    """Up to a minute or two ago. Reports call this too, so that dead workers show as a gap."""
    settled = whole_minute(timezone.now() - SETTLED_AFTER)
    ledger = Ledger.objects.filter(site=site)
    if not (start := ledger.values_list("booked_until", flat=True).first()):
        first = site.cameras.aggregate(at=Min("added_at"))["at"] or settled
        made, _ = Ledger.objects.get_or_create(
            site=site, defaults={"booked_until": whole_minute(first)}
        )
        start = made.booked_until
    while start < settled:
        end = min(settled, start + BOOKED_AT_ONCE)
        with transaction.atomic():
            if ledger.filter(booked_until=start).update(booked_until=end):
                enter(coverage_in(site, start, end))
        start = ledger.get().booked_until


def forget_receipts() -> None:
    Receipt.objects.filter(at__lt=timezone.now() - RECEIPTS_KEPT_FOR).delete()
