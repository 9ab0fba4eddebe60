"""Whether one person is down: after a fall, or found lying. Ends when they stand again."""

from dataclasses import dataclass

from detector.falls.descent import HISTORY_S, Descent, Rule, find_descent
from detector.falls.posture import Posture

CONFIRM_S = 0.5
VANISHED_AFTER_S = 0.7
STAND_AGAIN_S = 1.5
LYING_GAP_S = 5.0  # the networks often lose someone who lies
DEFAULT_RULE = Rule()


@dataclass
class Lying:
    first: Posture
    last_s: float

    def goes_on_in(self, posture: Posture) -> bool:
        """Someone who works their way along the floor is not down."""
        moved = max(abs(posture.middle - self.first.middle), abs(posture.top - self.first.top))
        return moved < 0.5 * self.first.width


class FallWatch:
    def __init__(self, rule: Rule = DEFAULT_RULE) -> None:
        self.rule = rule
        self.history: list[Posture] = []
        self.descent: Descent | None = None
        self.has_fallen = False
        self.lying: Lying | None = None
        self.standing_since_s: float | None = None
        self.stood_up_s: float | None = None  # set while they have been standing for a while

    def observe(self, posture: Posture | None, time_s: float) -> None:
        """`posture` is None while the person is out of sight, which clears no fall."""
        if self.lying and time_s - self.lying.last_s > LYING_GAP_S:
            self.lying = None
        if posture:
            self.history = [p for p in self.history if time_s - p.time_s <= HISTORY_S] + [posture]
            self.watch_standing(posture)
            self.watch_lying(posture)
            if self.descent is None:
                self.descent = find_descent(self.history, self.rule)
            elif not self.has_fallen and self.descent.is_undone_by(posture):
                self.descent = None
        elif (
            self.descent is None
            and self.history
            and time_s - self.history[-1].time_s >= VANISHED_AFTER_S
        ):
            self.descent, self.history = find_descent(self.history, self.rule, vanished=True), []
            self.standing_since_s = self.stood_up_s = None
        if self.descent and time_s - self.descent.noticed_s >= CONFIRM_S:
            self.has_fallen = True

    def decide(self) -> None:
        """There will be no more pictures, so a fall that waits to be confirmed is one."""
        self.has_fallen = self.descent is not None

    def forget_movement(self) -> None:
        """After a cut, where they were says nothing of how they have moved."""
        self.history = []

    def watch_standing(self, posture: Posture) -> None:
        length = (
            self.descent.before.body_length
            if self.descent
            else max(posture.width, posture.body_length)
        )
        if not posture.stands(length):
            self.standing_since_s = self.stood_up_s = None
        elif self.standing_since_s is None:
            self.standing_since_s = posture.time_s
        elif posture.time_s - self.standing_since_s >= STAND_AGAIN_S:
            self.stood_up_s, self.has_fallen = self.standing_since_s, False
            self.descent = self.lying = None

    def watch_lying(self, posture: Posture) -> None:
        if self.lying and not self.lying.goes_on_in(posture):
            self.lying = None
        if posture.lies_flat and posture.believed:
            self.lying = Lying(self.lying.first if self.lying else posture, posture.time_s)

    def lain_s(self) -> float:
        return self.lying.last_s - self.lying.first.time_s if self.lying else 0
