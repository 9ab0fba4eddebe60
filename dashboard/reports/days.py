"""Runs of whole days on a site's calendar."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Days:
    first: date
    last: date

    @classmethod
    def ending(cls, last: date, count: int) -> Self:
        return cls(last - (count - 1) * DAY, last)

    @classmethod
    def week_before(cls, day: date) -> Self:
        return cls.ending(day - day.isoweekday() * DAY, 7)

    @classmethod
    def month_before(cls, day: date) -> Self:
        last = day.replace(day=1) - DAY
        return cls(last.replace(day=1), last)

    def __len__(self) -> int:
        return (self.last - self.first).days + 1

    def __iter__(self) -> Iterator[date]:
        return (self.first + n * DAY for n in range(len(self)))

    @property
    def previous(self) -> Self:
        """As many days, but the month before a calendar month."""
        if self == self.month_before(self.last + DAY):
            return self.month_before(self.first)
        return self.ending(self.first - DAY, len(self))

    @property
    def query(self) -> dict[str, str]:
        return {"first_day": self.first.isoformat(), "last_day": self.last.isoformat()}
