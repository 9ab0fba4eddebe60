"""Stretches of time that return every week. Importable without Django."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    """One that ends no later than it starts runs into the next day."""

    days: tuple[int, ...]  # on which it starts; Monday is 0
    start: time
    end: time

    def span(self, day: date, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """A time that the clocks repeat is its first, so periods that meet neither overlap nor part."""
        last_day = day + DAY if self.end <= self.start else day
        start, end = (
            datetime.combine(day, self.start, zone),
            datetime.combine(last_day, self.end, zone),
        )
        return start.astimezone(UTC), end.astimezone(UTC)

    def began(self, at: datetime, zone: ZoneInfo) -> datetime | None:
        """When the stretch that holds at this time did, if one does."""
        today = at.astimezone(zone).date()
        spans = (self.span(day, zone) for day in (today - DAY, today) if day.weekday() in self.days)
        return next((start for start, end in spans if start <= at < end), None)

    def holds(self, at: datetime, zone: ZoneInfo) -> bool:
        return self.began(at, zone) is not None

    def worded(self, gettext: Callable[[str], str]) -> str:
        runs = [
            [gettext(DAYS[day]) for _, day in run]
            for _, run in groupby(enumerate(sorted(self.days)), lambda pair: pair[1] - pair[0])
        ]
        through, comma = gettext("%(first)s to %(last)s"), gettext(", ")
        days = comma.join(
            through % {"first": run[0], "last": run[-1]} if run[2:] else comma.join(run)
            for run in runs
        )
        return f"{days} {self.start:%H:%M}-{self.end:%H:%M}"

    def __str__(self) -> str:
        return self.worded(str)


def any_holds(periods: Sequence[Period], at: datetime, zone: ZoneInfo) -> bool:
    """No period at all means always."""
    return not periods or any(period.holds(at, zone) for period in periods)
