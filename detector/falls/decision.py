"""Whether one person is down: after a fall, or found lying. Ends when they stand again."""

from dataclasses import dataclass

from detector.falls.descent import (
    HISTORY_S,
    MOST_HIDDEN_S,
    VANISHED_AFTER_S,
    Descent,
    Rule,
    find_descent,
)
from detector.falls.posture import MIN_BODY_PX, Posture

CONFIRM_S, DISTANT_CONFIRM_S = 0.5, 1.5
STAND_AGAIN_S = 1.5
LYING_GAP_S = 5.0  # the networks often lose someone who lies
MOST_LEAD = 20
UNSTEADY_DROP, UNSTEADY_WITHIN_S = 0.06, 0.45  # the first of the body's length
DEFAULT_RULE = Rule()


@dataclass
class Lying:
    first: Posture
    last_s: float
    lead: int = 0  # of flat postures over upright ones: someone who crouches shows both

    def goes_on_in(self, posture: Posture) -> bool:
        """Someone who works their way along the floor is not down."""
        moved = max(abs(posture.middle - self.first.middle), abs(posture.top - self.first.top))
        self.lead = min(MOST_LEAD, self.lead + posture.lies_flat - posture.is_upright)
        return moved < 0.5 * self.first.width and self.lead >= 0


class FallWatch:
    def __init__(self, rule: Rule = DEFAULT_RULE) -> None:
        self.rule = rule
        self.history: list[Posture] = []
        self.descent: Descent | None = None
        self.has_fallen = self.has_vanished = self.in_sight = False
        self.lying: Lying | None = None
        self.standing_since_s: float | None = None
        self.stood_up_s: float | None = None  # set while they have been standing for a while

    def observe(self, posture: Posture | None, time_s: float) -> None:
        """`posture` is None while the person is out of sight, which clears no fall."""
        self.in_sight = posture is not None
        if self.lying and time_s - self.lying.last_s > LYING_GAP_S:
            self.lying = None
        if posture:
            self.history = [p for p in self.history if time_s - p.time_s <= HISTORY_S] + [posture]
            self.has_vanished = False
            self.watch_standing(posture)
            self.watch_lying(posture)
            self.descent = self.descent or find_descent(self.history, self.rule)
        elif self.history and time_s - self.history[-1].time_s >= VANISHED_AFTER_S:
            self.watch_vanishing()
        if self.descent and not self.has_fallen:
            self.confirm(self.descent, posture, time_s - self.descent.noticed_s)

    def is_unsteady(self, time_s: float) -> bool:
        """Whether a fall may be under way, so that no frame may be left out."""
        if self.descent and time_s - self.descent.noticed_s < DISTANT_CONFIRM_S:
            return not self.has_fallen
        if not self.history or time_s - self.history[-1].time_s > MOST_HIDDEN_S:
            return False
        lately = [
            p for p in self.history if self.history[-1].time_s - p.time_s <= UNSTEADY_WITHIN_S
        ]
        length = max(posture.body_length for posture in lately)
        levels = [posture.level(length) for posture in lately]
        jointed = [posture.shoulders is not None for posture in lately]
        has_dropped = levels[-1] - min(levels) > UNSTEADY_DROP * length
        return not self.in_sight or has_dropped or (any(jointed) and not jointed[-1])

    def watch_vanishing(self) -> None:
        if not self.has_vanished:
            self.descent = self.descent or find_descent(self.history, self.rule, vanished=True)
        if not self.has_fallen and all(posture.is_distant for posture in self.history):
            self.descent, self.history = None, []
        elif not self.descent and self.history[-1].at_bottom:
            self.history = []  # they have walked out, and the track may pass to the next walker
        self.has_vanished, self.standing_since_s, self.stood_up_s = True, None, None

    def confirm(self, descent: Descent, posture: Posture | None, waited_s: float) -> None:
        distant = descent.before.is_distant
        if (posture and descent.is_undone_by(posture)) or (
            distant and waited_s > DISTANT_CONFIRM_S
        ):
            self.descent = None
        elif waited_s >= CONFIRM_S:
            length = descent.before.body_length
            seen_down = posture and posture.believed and posture.is_stretched_out(length)
            self.has_fallen = bool(seen_down) or not distant

    def decide(self) -> None:
        """There will be no more pictures, so a fall that only waits for time to pass is one."""
        if self.history and not self.in_sight:
            self.watch_vanishing()
        self.has_fallen |= self.descent is not None and not self.descent.before.is_distant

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
        if posture.lies_flat and posture.believed and posture.width >= MIN_BODY_PX:
            self.lying = self.lying or Lying(posture, posture.time_s)
            self.lying.last_s = posture.time_s

    def lain_s(self) -> float:
        return self.lying.last_s - self.lying.first.time_s if self.lying else 0
