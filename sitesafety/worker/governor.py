"""Keeps steps short when a worker has too much to do: gear gives way first, then the search for people.

Following those who are tracked is never rationed, so falls slow down only when that alone is too much.
"""

from math import inf

from detector.pipeline import Allowance

LONGEST_STEP_S = 0.2
SHRINK = 0.7
LATE_S, ON_TIME_FOR_S, STRAINED_AFTER_S = 1.5, 5, 12


class Governor:
    def __init__(self, batch: int) -> None:
        """`batch` is how many pictures keep the device busy."""
        self.batch, self.budget = batch, 2.0 * batch
        self.on_time_s = self.late_s = -inf

    @property
    def allowance(self) -> Allowance:
        budget = round(self.budget)
        return Allowance(views=max(1, min(budget, self.batch)), looks=max(1, budget - self.batch))

    def pace(self, step_s: float) -> None:
        grown = min(2 * self.batch, self.budget + self.batch / 8)
        self.budget = max(1, SHRINK * self.budget) if step_s > LONGEST_STEP_S else grown

    def is_strained(self, now_s: float, gear_delay_s: float) -> bool:
        """Only when gear has kept being late, and until it has been on time for a while."""
        if now_s - self.late_s > ON_TIME_FOR_S:
            self.on_time_s = now_s
        if gear_delay_s > LATE_S:
            self.late_s = now_s
        return now_s - self.on_time_s > STRAINED_AFTER_S
