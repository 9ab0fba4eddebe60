"""A fall: the shoulders drop far and suddenly, and the person does not end up standing."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from detector.falls.posture import Posture
from detector.types import Finding
from detector.vocabulary import Kind
from detector.watch import Watch

# Drops are in body lengths. Squatting, sitting and bending stay under 0.45.
DEEP_DROP, DEEP_WITHIN_S = 0.5, 1.6
FAST_DROP, FAST_WITHIN_S = 0.42, 1.0
MIN_DROP_OF_JOINTS = 0.1  # a box alone also drops when it covers only the legs
RECOVERED_DROP = 0.3
ONSET_DROP = 0.06
APPROACH_S, MIN_APPROACH_S = 1.0, 0.35
CONFIRM_S = 0.5
STAND_AGAIN_S = 1.5


@dataclass(frozen=True)
class Descent:
    before: Posture
    start_s: float
    noticed_s: float

    def is_undone_by(self, posture: Posture) -> bool:
        length = self.before.body_length
        drop = (posture.level(length) - self.before.level(length)) / length
        return posture.stands(length) or drop < RECOVERED_DROP


def descent_since(history: list[Posture], start: int) -> Descent | None:
    before, now = history[start], history[-1]
    length = before.body_length
    if now.level(length) - before.level(length) < DEEP_DROP * length or not now.could_be_down(
        length
    ):
        return None
    times = np.array([p.time_s - before.time_s for p in history])
    levels = np.array([p.level(length) - before.level(length) for p in history]) / length

    # Walking towards a high camera also moves a person down the picture, but steadily.
    approach = (times >= -APPROACH_S) & (times <= 0)
    if -times[approach][0] >= MIN_APPROACH_S:
        levels -= max(0, np.median(np.diff(levels[approach]) / np.diff(times[approach]))) * times
    elif not now.lies:
        return None

    times, drops = times[start:], levels[start:]
    fastest = (drops - np.interp(times - FAST_WITHIN_S, times, drops)).max()
    of_joints = drops[[p.shoulders is not None for p in history[start:]]].max()
    if drops[-1] < DEEP_DROP or fastest < FAST_DROP or of_joints < MIN_DROP_OF_JOINTS:
        return None
    return Descent(before, before.time_s + float(times[drops <= ONSET_DROP][-1]), now.time_s)


class FallWatch(Watch):
    def __init__(self, track_id: int) -> None:
        super().__init__(Kind.FALL, track_id)
        self.history: deque[Posture] = deque()
        self.descent: Descent | None = None
        self.standing_since_s: float | None = None

    def observe(self, posture: Posture | None, time_s: float) -> list[Finding]:
        """`posture` is None while the person is out of sight, which clears no fall."""
        if posture:
            self.history.append(posture)
            while time_s - self.history[0].time_s > DEEP_WITHIN_S + APPROACH_S:
                self.history.popleft()
            if self.descent is None:
                self.descent = self.find_descent()
            elif self.finding:
                return self.watch_recovery(posture, self.descent.before.body_length)
            elif self.descent.is_undone_by(posture):
                self.descent = None
        if self.descent and time_s - self.descent.noticed_s >= CONFIRM_S:
            return self.decide(time_s)
        return []

    def decide(self, time_s: float) -> list[Finding]:
        """Raises a fall that is still waiting to be confirmed."""
        if self.descent is None or self.finding:
            return []
        return self.open(self.descent.start_s, time_s)

    def find_descent(self) -> Descent | None:
        history = list(self.history)
        now_s = history[-1].time_s
        for start, before in enumerate(history[:-1]):
            recent = now_s - before.time_s <= DEEP_WITHIN_S
            if recent and before.can_fall and (descent := descent_since(history, start)):
                return descent
        return None

    def watch_recovery(self, posture: Posture, body_length: float) -> list[Finding]:
        if not posture.stands(body_length):
            self.standing_since_s = None
        elif self.standing_since_s is None:
            self.standing_since_s = posture.time_s
        elif posture.time_s - self.standing_since_s >= STAND_AGAIN_S:
            end_s, self.standing_since_s, self.descent = self.standing_since_s, None, None
            return self.close(end_s)
        return []
