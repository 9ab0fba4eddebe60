"""Finds, in the last seconds of a track, shoulders that dropped far and suddenly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from detector.falls.posture import Posture
from detector.types import Floats

# Drops are in body lengths, speeds in body lengths a second.
DEEP_WITHIN_S, FAST_WITHIN_S = 1.6, 1.0
APPROACH_S, MIN_APPROACH_S = 1.0, 0.35
EVEN_STEP_S = 0.1  # postures come faster once a fall begins, and must not weigh more for that
VANISHED_AFTER_S, MOST_HIDDEN_S = 0.5, 1.5
HISTORY_S = DEEP_WITHIN_S + APPROACH_S + MOST_HIDDEN_S
SHARE_IF_FLAT = 0.65  # of the rule's drops: from a chair or onto a stack is not as far
ONSET_DROP = 0.06
MIN_DROP_OF_JOINTS = 0.1  # a box alone also drops when it covers only the legs
RECOVERED_DROP = 0.25
FASTEST_START = 2.2  # from rest nothing falls faster; a cut or a swap of tracks does
VANISHING_DROP, VANISHING_WITHIN_S = 0.27, 0.3
VANISHING_SPEED, PLUNGING_SPEED = 0.7, 1.2  # with the trunk tipping, and with it upright


@dataclass(frozen=True)
class Rule:
    """The two thresholds that were chosen on footage. Squatting, sitting and bending stay under both."""

    deep_drop: float = 0.5
    fast_drop: float = 0.42


@dataclass(frozen=True)
class Descent:
    before: Posture
    start_s: float
    noticed_s: float

    def is_undone_by(self, posture: Posture) -> bool:
        length = self.before.body_length
        drop = (posture.level(length) - self.before.level(length)) / length
        return posture.is_on_its_feet(length) or drop < RECOVERED_DROP


def descent_since(
    history: Sequence[Posture], start: int, rule: Rule, *, vanished: bool
) -> Descent | None:
    before, now = history[start], history[-1]
    length = before.body_length
    share = SHARE_IF_FLAT if now.is_stretched_out(length) and not before.is_distant else 1
    least_drop = VANISHING_DROP if vanished else share * rule.deep_drop
    if now.level(length) - before.level(length) < least_drop * length:
        return None
    times = np.array([p.time_s - before.time_s for p in history])
    levels = np.array([p.level(length) - before.level(length) for p in history]) / length

    # Walking towards a high camera also moves a person down the picture, but steadily.
    approach = (times >= -APPROACH_S) & (times <= 0)
    tipped = any(p.has_tipped_since(before) for p in history[start:])
    if -times[approach][0] >= MIN_APPROACH_S:
        evenly = np.interp(np.arange(times[approach][0], 0.01, EVEN_STEP_S), times, levels)
        levels -= max(0, np.median(np.diff(evenly)) / EVEN_STEP_S) * times
    elif vanished or not (tipped and now.is_low):
        return None

    times, drops = times[start:], levels[start:]
    of_joints = drops[[p.shoulders is not None for p in history[start:]]].max()
    if drops[-1] < least_drop or of_joints < MIN_DROP_OF_JOINTS:
        return None
    onset = np.flatnonzero(drops <= ONSET_DROP)[-1]
    if (drops[onset + 1] - drops[onset]) / (times[onset + 1] - times[onset]) > FASTEST_START:
        return None

    def drops_within(seconds: float) -> Floats:
        return drops - np.interp(times - seconds, times, drops)

    if vanished:
        lately = drops_within(VANISHING_WITHIN_S)[times >= times[-1] - VANISHING_WITHIN_S]
        speed = lately.max() / VANISHING_WITHIN_S
        sudden = speed >= (VANISHING_SPEED if tipped else PLUNGING_SPEED)
        fell = sudden and of_joints >= VANISHING_DROP and not now.at_side
    else:
        fastest = drops_within(FAST_WITHIN_S).max()
        fell = fastest >= share * rule.fast_drop and now.could_be_down(length)
    return Descent(before, before.time_s + float(times[onset]), now.time_s) if fell else None


def find_descent(
    history: Sequence[Posture], rule: Rule, *, vanished: bool = False
) -> Descent | None:
    """`vanished` asks whether they were still dropping fast when they went out of sight."""
    gaps_s = np.diff([posture.time_s for posture in history])
    if history[-1].lies_flat:  # the networks often lose someone between the drop and the floor
        gaps_s[gaps_s >= VANISHED_AFTER_S] = 0
    for start, (before, ago_s) in enumerate(
        zip(history, gaps_s[::-1].cumsum()[::-1], strict=False)
    ):
        if (
            ago_s <= DEEP_WITHIN_S
            and before.can_fall
            and (descent := descent_since(history, start, rule, vanished=vanished))
        ):
            return descent
    return None
