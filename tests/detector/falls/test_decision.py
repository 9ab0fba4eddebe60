import numpy as np
import pytest

from detector.falls.decision import FallWatch
from detector.falls.posture import posture_of
from detector.geometry import clipped
from tests.support.bodies import body

SHAPE = (1080, 1920)


def ramp(time_s, start_s, end_s, to):
    return float(np.interp(time_s, (start_s, end_s), (0, to)))


def topples(t, length=200):
    return body(900, 700, length, ramp(t, 2, 2.8, 88))


def collapses_towards_the_camera(t):
    return body(900, 700 + ramp(t, 2, 2.8, 40), squash=1 - ramp(t, 2, 2.8, 0.7))


def drops_from_a_height(t):
    return body(900, 300 + ramp(t, 2, 2.8, 400), degrees=ramp(t, 2.4, 2.9, 88))


def falls_and_is_lost(t):
    return topples(t) if t < 3 else None


def trips_while_walking_to_the_camera(t):
    return body(900, 400 + 60 * min(t, 2.8), degrees=ramp(t, 2, 2.8, 88))


def squats(t):
    return body(squash=1 - ramp(t, 2, 2.6, 0.45))


def lies_down_slowly(t):
    return body(degrees=ramp(t, 1, 6, 88))


def jumps_down(t):
    return body(900, 300 + ramp(t, 2, 2.6, 300))


def walks_out_at_the_bottom(t):
    return body(900, 600 + 190 * t)


def is_already_lying(t):
    return body(degrees=88)


def has_one_bad_frame(t):
    return body(degrees=88 if 2 <= t < 2.15 else 0)


def is_boxed_by_the_legs_alone(t):
    person = body()
    if t > 2:
        person.xyxy[1], person.joints[:, 2] = 420, 0
    return person


def watch_over(act, rate=10, seconds=7):
    watch, findings = FallWatch(1), []
    for time_s in np.arange(0, seconds, 1 / rate).tolist():
        posture = None
        if (person := act(time_s)) and person.xyxy[1] < SHAPE[0]:
            person.joints[person.joints[:, 1] > SHAPE[0], 2] = 0
            posture = posture_of(clipped(person.xyxy, SHAPE), person.joints, SHAPE[1], time_s)
        findings += watch.observe(posture, time_s)
    return watch, findings


@pytest.mark.parametrize("rate", [5, 10, 30])
@pytest.mark.parametrize(
    "act",
    [
        topples,
        collapses_towards_the_camera,
        drops_from_a_height,
        falls_and_is_lost,
        trips_while_walking_to_the_camera,
    ],
)
def test_a_fall_is_raised_once_and_soon_after_the_landing(act, rate):
    _, (finding,) = watch_over(act, rate)
    assert finding.start_s == pytest.approx(2.1, abs=0.35)
    assert 2.6 < finding.raised_s < 3.8


@pytest.mark.parametrize("rate", [5, 10, 30])
@pytest.mark.parametrize(
    "act",
    [
        squats,
        lies_down_slowly,
        jumps_down,
        walks_out_at_the_bottom,
        is_already_lying,
        has_one_bad_frame,
        is_boxed_by_the_legs_alone,
    ],
)
def test_this_is_no_fall(act, rate):
    assert watch_over(act, rate)[1] == []


def test_distance_does_not_matter():
    assert watch_over(lambda t: topples(t, 70))[1] == watch_over(lambda t: topples(t, 600))[1] != []


def test_getting_up_ends_a_fall_and_the_next_one_is_new():
    _, findings = watch_over(lambda t: topples(t % 7), seconds=14)
    assert [finding.end_s for finding in findings] == [None, pytest.approx(7), None]


def test_a_fall_at_the_very_end_is_decided():
    watch, findings = watch_over(topples, seconds=2.9)
    assert findings == []
    assert [finding.raised_s for finding in watch.decide(2.9)] == [2.9]
