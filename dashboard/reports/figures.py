"""Rates from sums. Each is rounded here, once, so that every format shows the same number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from dashboard.incidents.models import Review
from dashboard.reports.sums import MEASURES, Values
from dashboard.reports.types import time_of
from detector.vocabulary import Item, Verdict

HOUR_MS, SMALL_RATE = 3_600_000, 0.01
WORN, MISSING = ({item: time_of(item, v) for item in Item} for v in (Verdict.WORN, Verdict.MISSING))


def percent(part: int, whole: int) -> float | None:
    """Rounded down, so that only all of it is 100."""
    return 1000 * part // whole / 10 if whole else None


def rounded_rate(rate: float) -> float:
    """To three decimals, or as many more as keep a rare fall from reading as none."""
    return round(rate, 3) if rate >= SMALL_RATE else float(f"{rate:.2g}")


def written_rate(rate: float) -> str:
    return f"{rate:.12f}".rstrip("0") if 0 < rate < SMALL_RATE else f"{rate:,.3f}"


@dataclass(frozen=True, slots=True)
class Figures:
    """None stands for a figure that nothing was seen for."""

    coverage: float | None
    person_hours: float | None
    compliance: float | None
    confirmed: int | None
    confirmed_rate: float | None
    unreviewed: int | None
    unreviewed_rate: float | None
    false: int | None
    exempt: int | None

    @classmethod
    def of(cls, values: Values, gear: Iterable[Item] = Item, cameras: Values | None = None) -> Self:
        """`cameras` is where the coverage is taken from, for a part of what they saw."""
        sums = dict(zip(MEASURES, values, strict=True))
        due_ms, monitored_ms, *_ = cameras or values
        person_ms = sums["person_ms"]
        is_monitored = bool(monitored_ms or person_ms)
        worn_ms = sum(sums[WORN[item]] for item in gear)
        missing_ms = sum(sums[MISSING[item]] for item in gear)

        def count(review: Review) -> int | None:
            return sums[review] or (0 if is_monitored else None)

        def rate(review: Review) -> float | None:
            return rounded_rate(sums[review] * HOUR_MS / person_ms) if person_ms else None

        return cls(
            coverage=(percent(monitored_ms, due_ms) or 0.0) if is_monitored else None,
            person_hours=round(person_ms / HOUR_MS, 2) if is_monitored else None,
            compliance=percent(worn_ms, worn_ms + missing_ms),
            confirmed=count(Review.CONFIRMED),
            confirmed_rate=rate(Review.CONFIRMED),
            unreviewed=count(Review.UNREVIEWED),
            unreviewed_rate=rate(Review.UNREVIEWED),
            false=count(Review.FALSE),
            exempt=count(Review.EXEMPT),
        )


@dataclass(frozen=True)
class Answers:
    """How long alarms waited to be acknowledged. A percentile is the wait of one of them."""

    alarms: int
    acknowledged: int
    median_s: int | None
    p90_s: int | None
    longest_s: int | None

    @classmethod
    def of(cls, waits: Sequence[tuple[int | None, int]]) -> Self:
        """From each wait, None for never, with the number of alarms that had it."""
        answered = sorted((wait, count) for wait, count in waits if wait is not None and count)
        acknowledged = sum(count for _, count in answered)

        def percentile(hundredths: int) -> int | None:
            reached = 0
            for wait, count in answered:
                if 100 * (reached := reached + count) >= hundredths * acknowledged:
                    return wait
            return None

        return cls(sum(n for _, n in waits), acknowledged, *map(percentile, (50, 90, 100)))
