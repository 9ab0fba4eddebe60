"""Keeps steps short when a worker has too much to do: gear gives way first, then the search for people.

Following those who are tracked is never rationed, only made cheaper, so falls slow down last.
"""

from math import inf

from detector.pipeline import Allowance

LONGEST_STEP_S = 0.2
SHRINK, RECENT_STEPS = 0.7, 50
LEAST_VIEWS, LEAST_LOOKS = 0.25, 0.5  # to a step
LATE_S, ON_TIME_FOR_S, STRAINED_AFTER_S = 1.5, 5, 12


class Governor:
    def __init__(self, batch: int) -> None:
        """`batch` is how many pictures keep the device busy."""
        self.batch, self.budget = batch, 2.0 * batch
        self.views = self.looks = 0.0
        self.steps = 0, 0.0, 0.0  # as in `Progress`
        self.on_time_s = self.late_s = -inf

    def allowance(self) -> Allowance:
        """For the next step. Shares of a picture add up over steps, so nothing is starved."""
        self.views += max(LEAST_VIEWS, min(self.budget, self.batch))
        self.looks += max(LEAST_LOOKS, self.budget - self.batch)
        views, self.views = divmod(self.views, 1)
        looks, self.looks = divmod(self.looks, 1)
        return Allowance(int(views), int(looks), is_short=self.budget < 2 * self.batch)

    def pace(self, step_s: float) -> None:
        count, seconds, recent_s = self.steps
        self.steps = count + 1, seconds + step_s, recent_s + (step_s - recent_s) / RECENT_STEPS
        grown = min(2 * self.batch, self.budget + self.batch / 8)
        self.budget = SHRINK * self.budget if step_s > LONGEST_STEP_S else grown

    def is_strained(self, now_s: float, gear_delay_s: float) -> bool:
        """Only when gear has kept being late, and until it has been on time for a while."""
        if now_s - self.late_s > ON_TIME_FOR_S:
            self.on_time_s = now_s
        if gear_delay_s > LATE_S:
            self.late_s = now_s
        return now_s - self.on_time_s > STRAINED_AFTER_S
