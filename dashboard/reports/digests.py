"""Keeps the sums of days, and of aligned runs of them, so that a year is a few dozen rows to add."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from dashboard.cameras.models import Camera
from dashboard.incidents.models import Origin
from dashboard.reports import ledger
from dashboard.reports.days import DAY, Days
from dashboard.reports.models import Digest
from dashboard.reports.sums import Sums, added_up, merged
from dashboard.sites.models import Day, Site

RUNS = (64, 16, 4, 1)  # in days
READY_DAYS = 2 * 366


def runs_in(days: Days, longest: int = RUNS[0]) -> Iterator[Days]:
    day = days.first
    while day <= days.last:
        room = min(longest, len(Days(day, days.last)))
        length = next(n for n in RUNS if n <= room and day.toordinal() % n == 0)
        yield Days(day, day + (length - 1) * DAY)
        day += length * DAY


class Digests:
    def __init__(self, site: Site, days: Days) -> None:
        """Revisions are read before any figure, so a change in between leaves its digest stale."""
        self.site = site
        changed = Day.objects.filter(site=site, date__range=(days.first, days.last))
        self.revisions: dict[date, int] = dict(changed.values_list("date", "revision"))
        kept = Digest.objects.filter(site=site, first_day__range=(days.first, days.last))
        self.kept = {
            (first, length, revision): pk
            for first, length, revision, pk in kept.values_list(
                "first_day", "days", "revision", "pk"
            )
        }

    def revision(self, run: Days) -> int:
        return sum(self.revisions.get(day, 0) for day in run)

    def fresh(self, run: Days) -> int | None:
        return self.kept.get((run.first, len(run), self.revision(run)))

    def make(self, run: Days) -> Sums:
        if len(run) == 1:
            sums = added_up(self.site, run, Origin.LIVE)
        else:
            sums = merged(self.read(list(runs_in(run, len(run) - 1))))
        fields = {"revision": self.revision(run), "sums": json.dumps(sums, separators=(",", ":"))}
        Digest.objects.bulk_create(
            [Digest(site=self.site, first_day=run.first, days=len(run), **fields)],
            update_conflicts=True,
            unique_fields=["site", "first_day", "days"],
            update_fields=list(fields),
        )
        return sums

    def read(self, runs: list[Days]) -> Iterator[Sums]:
        pks = {run: self.fresh(run) for run in runs if self.revision(run)}
        stored = Digest.objects.in_bulk(filter(None, pks.values()))
        for run, pk in pks.items():
            yield json.loads(stored[pk].sums) if pk in stored else self.make(run)


def sums_of(site: Site, days: Days, origin: Origin, camera: Camera | None = None) -> Sums:
    ledger.book_coverage(site)
    is_digested = origin == Origin.LIVE and not camera
    rows: Sums = defaultdict(list)
    for sums in (
        Digests(site, days).read(list(runs_in(days)))
        if is_digested
        else [added_up(site, days, origin, camera)]
    ):
        for dimension, more in sums.items():
            rows[dimension] += more
    return rows


def prepare(site: Site) -> None:
    """Does ahead of time what the next report would have to."""
    ledger.book_coverage(site)
    digests = Digests(site, days := Days.ending(site.today - DAY, READY_DAYS))
    for run in runs_in(days):
        if digests.revision(run) and not digests.fresh(run):
            digests.make(run)
