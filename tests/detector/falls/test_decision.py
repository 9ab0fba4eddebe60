import numpy as np
import pytest

from detector.falls.decision import FallWatch
from detector.falls.posture import Posture
from detector.geometry import bounds, grown
from detector.pose.skeleton import HIPS
from detector.vocabulary import Joint, Kind
from tests.support.bodies import body
from tests.support.stage import UNEVEN, Actor, Stage


def ramp(time_s, start_s, end_s, to):
    return float(np.interp(time_s, (start_s, end_s), (0, to)))


def free_fall(time_s):
    """In pixels, for a body of 200 pixels and 1.75 m that lets go at 2 s."""
    return 9.81 / 2 * max(0, time_s - 2) ** 2 * 200 / 1.75


def topples(t):
    return body(900, 700, degrees=ramp(t, 2, 2.8, 88))


def collapses_towards_the_camera(t):
    return body(900, 700 + ramp(t, 2, 2.8, 40), squash=1 - ramp(t, 2, 2.8, 0.7))


def drops_from_a_height(t):
    return body(900, 300 + min(400, free_fall(t)), degrees=ramp(t, 2.4, 2.9, 88))


def falls_and_is_lost(t):
    return topples(t) if t < 3 else None


def trips_while_walking_to_the_camera(t):
    return body(900, 400 + 60 * min(t, 2.8), degrees=ramp(t, 2, 2.8, 88))


def squats(t):
    return body(squash=1 - ramp(t, 2, 2.6, 0.45))


def lies_down_slowly(t):
    return body(degrees=ramp(t, 1, 6, 88))


def jumps_down(t):
    return body(900, 300 + min(120, free_fall(t)))


def walks_out_at_the_bottom(t):
    return body(900, 600 + 190 * t)


def is_first_seen_on_the_way_out_at_the_bottom(t):
    return body(900, 1000 + 170 * (t - 2)) if t > 2 else None


def is_already_lying(t):
    return body(degrees=88)


def has_one_bad_frame(t):
    return body(degrees=88 if 2 <= t < 2.15 else 0)


def is_boxed_by_the_legs_alone(t):
    person = body()
    if t > 2:
        person.xyxy[1], person.joints[:, 2] = 420, 0
    return person


def falls_from_a_chair(t):
    return body(900, 700, squash=0.72, degrees=ramp(t, 2, 2.8, 88))


def collapses_away_from_the_camera(t):
    return body(900, 700 - ramp(t, 2, 2.8, 15), squash=1 - ramp(t, 2, 2.8, 0.8))


def drops_behind_a_wall(t):
    return body(900, 500 + free_fall(t)) if t < 2.65 else None


def kneels(t):
    return body(squash=1 - ramp(t, 2, 3, 0.3))


def sits_down_on_the_floor(t):
    return body(squash=1 - ramp(t, 2, 4.5, 0.52))


def bends_over(t):
    person, bent = body(), body(y=400, degrees=ramp(t, 2, 2.7, 85))
    upper = slice(0, Joint.L_HIP)
    person.joints[upper, :2] = bent.joints[upper, :2] - bent.joints[HIPS, :2].mean(0) + (500, 400)
    person.xyxy = grown(bounds(person.joints[:, :2]), 12)
    return person


def climbs_down_a_ladder(t):
    return body(900, 300 + ramp(t, 1, 6, 350))


def walks_behind_a_wall(t):
    return body(900 + 120 * t, 500 + 40 * t) if t < 3 else None


def sinks_and_is_lost_until_it_lies(t):
    if t < 2.9:
        return body(squash=1 - ramp(t, 2, 2.8, 0.42))
    return body(degrees=88) if t > 4 else None


def watch_over(act, rate=10, seconds=7, length=200):
    """The findings on someone who is played out at this rate, with this many pixels to the body."""
    stage, scale = Stage(rate=rate), length / 200

    def scaled(time_s):
        if person := act(time_s):
            person.xyxy, person.joints = person.xyxy * scale, person.joints * (scale, scale, 1)
        return [person and Actor(person)]

    return stage.play(scaled, seconds), stage.scene


@pytest.mark.parametrize("rate", [5, 10, 30, UNEVEN])
@pytest.mark.parametrize(
    "act",
    [
        topples,
        collapses_towards_the_camera,
        drops_from_a_height,
        collapses_away_from_the_camera,
        falls_from_a_chair,
        drops_behind_a_wall,
        falls_and_is_lost,
        trips_while_walking_to_the_camera,
    ],
)
def test_a_fall_is_raised_once_and_soon_after_the_landing(act, rate):
    (finding,), _ = watch_over(act, rate)
    assert finding.kind is Kind.FALL
    assert finding.start_s == pytest.approx(2.1, abs=0.35)
    assert 2.6 < finding.raised_s < 4.2


@pytest.mark.parametrize("rate", [5, 10, 30, UNEVEN])
@pytest.mark.parametrize(
    "act",
    [
        squats,
        kneels,
        bends_over,
        sits_down_on_the_floor,
        climbs_down_a_ladder,
        walks_behind_a_wall,
        lies_down_slowly,
        jumps_down,
        walks_out_at_the_bottom,
        is_first_seen_on_the_way_out_at_the_bottom,
        is_already_lying,
        has_one_bad_frame,
        is_boxed_by_the_legs_alone,
    ],
)
def test_this_is_no_fall(act, rate):
    assert watch_over(act, rate)[0] == []


def test_distance_does_not_matter():
    (far,), (near,) = (watch_over(topples, length=length)[0] for length in (60, 280))
    assert (far.start_s, far.raised_s) == pytest.approx((near.start_s, near.raised_s), abs=0.15)


def test_getting_up_ends_a_fall_and_the_next_one_is_new():
    (first, end, second), _ = watch_over(lambda t: topples(t % 7), seconds=14)
    assert (end.id, end.end_s) == (first.id, pytest.approx(7))
    assert second.id != first.id


def test_a_fall_at_the_very_end_is_decided():
    findings, scene = watch_over(topples, seconds=2.9)
    assert findings == []
    assert [(f.kind, f.raised_s, f.end_s) for f in scene.finish()] == [
        ("fall", 2.8, None),
        ("fall", 2.8, 2.8),
    ]


def test_someone_who_drops_out_of_sight_just_before_the_end_has_fallen():
    _, scene = watch_over(drops_behind_a_wall, seconds=2.9)
    assert [finding.kind for finding in scene.finish()] == [Kind.FALL] * 2


def test_staying_down_escalates_the_fall_and_opens_no_second_incident():
    (raised, escalated), _ = watch_over(topples, rate=5, seconds=90)
    assert (escalated.id, escalated.end_s) == (raised.id, None)
    assert escalated.escalated_s == pytest.approx(raised.raised_s + 20, abs=0.3)


def test_someone_found_lying_is_down_after_the_set_time_and_never_becomes_scenery():
    (finding,), scene = watch_over(is_already_lying, rate=2, seconds=400)
    assert (finding.kind, finding.start_s, finding.raised_s) == (Kind.PERSON_DOWN, 0, 20)
    assert [each.id for each in scene.open_findings()] == [finding.id]


def test_someone_who_works_crouched_and_is_now_and_then_misread_is_not_down():
    def crouches(time_s):
        return body(400, degrees=88) if time_s % 3 < 0.3 else body(squash=0.55)

    assert watch_over(crouches, rate=5, seconds=40)[0] == []


def test_someone_distant_who_ducks_and_is_lost_has_not_fallen():
    assert watch_over(falls_and_is_lost, length=70)[0] == []


def test_someone_who_crawls_along_is_not_down():
    assert watch_over(lambda t: body(300 + 25 * t, degrees=88), rate=5, seconds=40)[0] == []


def test_a_fallen_person_who_is_lost_and_found_again_is_still_one_incident():
    findings, _ = watch_over(lambda t: None if 5 < t < 45 else topples(t), rate=5, seconds=80)
    assert {(finding.id, finding.end_s) for finding in findings} == {(findings[0].id, None)}


def test_time_out_of_sight_does_not_make_a_fall_slow():
    findings, _ = watch_over(sinks_and_is_lost_until_it_lies)
    assert [finding.kind for finding in findings] == [Kind.FALL]


def test_a_track_that_passes_to_the_next_walker_at_the_bottom_edge_has_not_fallen():
    def leaving(time_s, shoulders, trunk):
        height, lean = 732 - shoulders, 0.1 if trunk else None
        return Posture(
            time_s, 700, shoulders - 12, 65, height, shoulders, trunk, lean, False, True, True
        )

    first = {n: (640 + 8 * n, 38 * (n < 5)) for n in range(11)}
    second = {20: (666, 42), 21: (678, 30), 22: (685, 26), 23: (703, 0), 24: (709, 0), 25: (709, 0)}
    watch = FallWatch()
    for tenth in range(50):
        seen = (first | second).get(tenth)
        watch.observe(seen and leaving(tenth / 10, *seen), tenth / 10)
    assert not watch.has_fallen


def test_a_new_fall_is_not_taken_for_the_end_of_one_that_another_worker_left_open():
    (earlier,) = Stage(10).play(lambda t: [Actor(topples(t))], 5)
    (later,) = Stage(10, resumed=[earlier]).play(lambda t: [Actor(topples(t - 10))], 15, start_s=10)
    assert (later.kind, later.is_new, later.id != earlier.id) == (Kind.FALL, True, True)
