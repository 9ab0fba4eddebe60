"""Open findings whose person is out of sight, waiting to be claimed when they reappear."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from detector import appearance
from detector.geometry import centres, longer_side
from detector.types import Finding, Floats, Trace

WAIT_S = 20.0  # of pictures in which they do not show
LONGEST_ABSENCE_S = 300.0  # also counting time with no pictures
MAX_DIFFERENCE = 0.4
# In body lengths: how far from where they vanished someone can reappear, and how that grows.
REACH, REACH_PER_SECOND = 1.0, 1.0
OVERLAP_S = 1.0  # for which an old and a new track may both be on one person


def distance(before: Trace, now: Trace) -> float:
    """In body lengths."""
    length = max(longer_side(before.xyxy), longer_side(now.xyxy))
    return float(np.linalg.norm(centres(before.xyxy) - centres(now.xyxy))) / length


def mismatch(before: Trace, arrival: Trace, now: Trace) -> float:
    """Under 1 if a track, which began at `arrival`, may be this person; the lower, the likelier."""
    remoteness = distance(before, now) / REACH
    # Whoever was in view at the same time is someone else, unless the tracks met and swapped.
    if (hidden_s := arrival.time_s - before.time_s) > -OVERLAP_S:
        reach = REACH + REACH_PER_SECOND * max(0, hidden_s)
        remoteness = min(remoteness, distance(before, arrival) / reach)
    return max(remoteness, appearance.difference(before.colours, now.colours) / MAX_DIFFERENCE)


def has_become_another(own: Trace, colours: Floats, others: Iterable[Trace]) -> bool:
    """Whether a track now shows a neighbour's colours. Light alone does not pick theirs."""
    change = appearance.difference(own.colours, colours)
    return change > MAX_DIFFERENCE and any(
        distance(other, own) < REACH and appearance.difference(other.colours, colours) < change / 2
        for other in others
    )


def likeliest(
    findings: Iterable[Finding], unlikeliness: Callable[[Finding], float]
) -> Finding | None:
    best = min(findings, key=unlikeliness, default=None)
    return best if best and unlikeliness(best) < 1 else None


class Memory:
    def __init__(self) -> None:
        self.waiting: dict[Finding, float] = {}  # with the time since which they have

    def keep(self, findings: Iterable[Finding], time_s: float) -> None:
        self.waiting |= dict.fromkeys(findings, time_s)

    def give_up(self, where: Callable[[Finding], bool]) -> list[Finding]:
        """Ends findings at the last moment that they were seen."""
        ended = [finding for finding in self.waiting if where(finding)]
        for finding in ended:
            del self.waiting[finding]
        return [
            replace(finding, end_s=max(finding.raised_s, finding.trace.time_s)) for finding in ended
        ]

    def expire(self, time_s: float) -> list[Finding]:
        return self.give_up(
            lambda finding: (
                time_s - self.waiting[finding] > WAIT_S
                or time_s - finding.trace.time_s > LONGEST_ABSENCE_S
            )
        )
