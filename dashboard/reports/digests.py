"""Keeps the sums of days, and of aligned runs of them, so that a year is a few dozen rows to add."""

import json
from collections.abc import Iterator
from datetime import date

from dashboard.cameras.models import Camera
from dashboard.incidents.models import Origin
from dashboard.reports import ledger
from dashboard.reports.days import DAY, Days
from dashboard.reports.models import Digest
from dashboard.reports.sums import AddedUp, Row, Sums, merged
from dashboard.sites.models import Day, Site

RUNS = (64, 16, 4, 1)  # in days
READY_DAYS = 2 * 366

type Packed = dict[str, str]  # each dimension's rows, as JSON


def runs_in(days: Days, longest: int = RUNS[0]) -> Iterator[Days]:
    day = days.first
    while day <= days.last:
        room = min(longest, len(Days(day, days.last)))
        length = next(n for n in RUNS if n <= room and day.toordinal() % n == 0)
        yield Days(day, day + (length - 1) * DAY)
        day += length * DAY


class Unpacked(dict[str, list[Row]]):
    """Reads a dimension only when it is asked for."""

    def __init__(self, digests: list[Packed], rest: Sums | None = None) -> None:
        self.digests, self.rest = digests, rest

    def __missing__(self, name: str) -> list[Row]:
        self[name] = [row for digest in self.digests for row in json.loads(digest[name])]
        self[name] += [] if self.rest is None else self.rest[name]
        return self[name]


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

    def make(self, run: Days) -> Packed:
        if len(run) == 1:
            sums: Sums = AddedUp(self.site, run, Origin.LIVE)
        else:
            sums = Unpacked(self.read(list(runs_in(run, len(run) - 1))))
        packed = {
            name: json.dumps(rows, separators=(",", ":")) for name, rows in merged(sums).items()
        }
        fields = {"revision": self.revision(run), "sums": packed}
        Digest.objects.bulk_create(
            [Digest(site=self.site, first_day=run.first, days=len(run), **fields)],
            update_conflicts=True,
            unique_fields=["site", "first_day", "days"],
            update_fields=list(fields),
        )
        return packed

    def read(self, runs: list[Days]) -> list[Packed]:
        pks = {run: self.fresh(run) for run in runs if self.revision(run)}
        stored = Digest.objects.in_bulk(filter(None, pks.values()))
        return [stored[pk].sums if pk in stored else self.make(run) for run, pk in pks.items()]


def sums_of(site: Site, days: Days, origin: Origin, camera: Camera | None = None) -> Sums:
    ledger.book_coverage(site)
    if camera or origin != Origin.LIVE:
        return AddedUp(site, days, origin, camera)
    # Today changes too often to be worth a digest.
    past = Days(days.first, min(days.last, site.today - DAY))
    rest = (
        AddedUp(site, Days(max(days.first, site.today), days.last), origin)
        if past != days
        else None
    )
    return Unpacked(Digests(site, past).read(list(runs_in(past))), rest)


def prepare(site: Site) -> None:
    """Does ahead of time what the next report would have to."""
    ledger.book_coverage(site)
    digests = Digests(site, days := Days.ending(site.today - DAY, READY_DAYS))
    for run in runs_in(days):
        if digests.revision(run) and not digests.fresh(run):
            digests.make(run)
