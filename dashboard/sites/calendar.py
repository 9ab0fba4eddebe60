"""Where an instant falls in a site's days and shifts. Importable without Django."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dashboard.sites.periods import Period

MINUTE = timedelta(minutes=1)


class Moment(NamedTuple):
    """Stored with whatever is counted, so that no later change of settings moves it."""

    day: date
    hour: int
    shift: str  # empty outside all shifts


def whole_minute(at: datetime) -> datetime:
    return at.replace(second=0, microsecond=0)


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    shifts: Sequence[tuple[str, Period]] = ()

    def moment(self, at: datetime) -> Moment:
        """Where shifts overlap, the time belongs to the one that began last."""
        local = at.astimezone(self.zone)
        running = [
            (start, name) for name, period in self.shifts if (start := period.began(at, self.zone))
        ]
        return Moment(local.date(), local.hour, max(running)[1] if running else "")

    def stretches(
        self, start: datetime, end: datetime
    ) -> Iterator[tuple[Moment, datetime, datetime]]:
        """Cuts the time between two whole minutes in UTC wherever its moment changes."""
        minutes = (start + n * MINUTE for n in range((end - start) // MINUTE))
        for moment, group in groupby(minutes, self.moment):
            run = list(group)
            yield moment, run[0], run[-1] + MINUTE
