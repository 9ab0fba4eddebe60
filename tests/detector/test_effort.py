"""Work is spent by need, and what is left out hides nothing."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from detector.frames import Frame
from detector.pipeline import Allowance, Pipeline
from detector.pose.likeness import Likeness
from detector.rules import Rules
from detector.scene import Scene
from detector.video import actors, demo
from detector.vocabulary import Item, Kind, Verdict
from sitesafety.worker.governor import Governor
from tests.support.bodies import body
from tests.support.stage import Actor, Stage

HELMET = Rules((Item.HELMET,))


@pytest.fixture
def runs():
    return Counter()


@pytest.fixture
def pipeline(runtime, runs):
    def counted(name):
        def forward(pictures):
            runs[name] += len(pictures)
            return getattr(runtime, name).forward(pictures)

        return replace(getattr(runtime, name), forward=forward)

    return Pipeline(replace(runtime, detector=counted("detector"), pose=counted("pose")))


def play(pipeline, watched, picture_at, start_s, end_s, **options):
    times = (np.arange(10 * start_s, 10 * end_s) / 10).tolist()
    steps = (
        pipeline.step([(s, Frame(picture_at(t), t)) for s in watched], **options) for t in times
    )
    return [finding for reports in steps for report in reports for finding in report.findings]


def pacing(time_s):
    picture, walker = demo.empty_yard().copy(), actors.Walker(380, 400, 280)
    actors.draw(picture, actors.figure(walker.length, 0), walker.xyxy(time_s), 0)
    return picture


@pytest.mark.parametrize(
    ("picture_at", "most_detections", "most_poses"),
    [
        pytest.param(lambda t: demo.with_clock(demo.empty_yard(), t), 10, 0, id="empty"),
        pytest.param(lambda t: demo.yard(0), 4, 11, id="standing"),
        pytest.param(pacing, 16, 62, id="pacing"),
    ],
)
def test_a_hundred_frames_in_which_nothing_happens_take_few_runs(
    pipeline, runs, picture_at, most_detections, most_poses
):
    scene = Scene(HELMET)
    play(pipeline, [scene], picture_at, 0, 12)
    runs.clear()
    assert play(pipeline, [scene], picture_at, 12, 22) == []
    assert runs["detector"] <= most_detections
    assert runs["pose"] <= most_poses


def test_someone_who_creeps_in_is_found_long_before_the_next_routine_look(pipeline):
    def fading_in(time_s):
        share = np.interp(time_s, (3, 6), (0, 1))
        return (share * demo.yard(0) + (1 - share) * demo.empty_yard()).astype(np.uint8)

    play(pipeline, [scene := Scene(HELMET)], fading_in, 0, 6.5)
    assert len(scene.visible()) == 1


@pytest.mark.parametrize("removed_s", np.arange(10, 12, 0.3).tolist())
def test_a_helmet_that_comes_off_a_settled_person_is_raised_within_four_seconds(removed_s):
    def cast_at(time_s):
        return [Actor(body(), Verdict.WORN if time_s < removed_s else Verdict.MISSING)]

    (finding,) = Stage(rate=10).play(cast_at, removed_s + 4.2)
    assert finding.kind is Kind.NO_HELMET


def test_on_the_least_allowance_every_camera_gets_its_looks_and_its_fall_in_time(pipeline):
    watched = [Scene(HELMET) for _ in range(6)]
    findings = play(pipeline, watched, demo.yard, 1, 8, allowance=Allowance(views=1, looks=1))
    assert Counter(finding.kind for finding in findings) == {Kind.NO_HELMET: 6, Kind.FALL: 6}
    assert max(f.raised_s for f in findings) < demo.LANDS_AT_S + 1.2


def test_a_newcomers_violation_does_not_wait_for_everyone_elses_routine(pipeline):
    settled = [Scene(HELMET) for _ in range(5)]
    play(pipeline, settled, pacing, 0, 3)
    scarce = Allowance(views=1, looks=0)
    (finding,) = play(pipeline, [*settled, Scene(HELMET)], pacing, 3, 7.5, allowance=scarce)
    assert (finding.kind, finding.start_s > 3) == (Kind.NO_HELMET, True)


def test_a_worker_that_is_short_of_time_runs_the_pose_network_less(pipeline, runs):
    counts = []
    for is_short in (False, True):
        runs.clear()
        play(pipeline, [Scene(HELMET)], pacing, 0, 10, allowance=Allowance(4, 4, is_short))
        counts.append(runs["pose"])
    assert counts[1] < 0.85 * counts[0]


def test_long_steps_cut_gear_first_and_short_ones_give_it_back():
    governor, allowances = Governor(batch=4), []
    for step_s in [0.5] * 20 + [0.05] * 20:
        governor.pace(step_s)
        allowances.append(governor.allowance())
    assert [a.views for a in allowances[:2]] == [4, 3]
    assert [a.looks for a in allowances[:2]] == [1, 1]
    assert [sum(getattr(a, name) for a in allowances[12:20]) for name in ("views", "looks")] == [
        2,
        4,
    ]
    assert allowances[-1] == Allowance(4, 4)


def test_strain_is_told_only_when_gear_keeps_being_late():
    governor, delays = Governor(batch=4), [0] * 5 + [3] * 4 + [0] * 11 + [3, 0] * 10 + [0] * 10
    strained = [
        second for second, delay_s in enumerate(delays) if governor.is_strained(second, delay_s)
    ]
    assert strained == list(range(33, 44))


@pytest.mark.parametrize(
    ("across", "down", "degrees", "is_found"),
    [(13, 2, 0, True), (-9, -5, 0, True), (0, 16, 0, False), (0, 0, 12, False), (200, 0, 0, False)],
)
def test_a_walker_is_followed_by_their_looks_unless_they_drop_tip_or_leave(
    across, down, degrees, is_found
):
    def frame(xyxy, degrees, time_s):
        picture = demo.empty_yard().copy()
        actors.draw(picture, actors.figure(280, 0), xyxy, degrees)
        return Frame(picture, time_s)

    xyxy, joints = np.array([324.0, 120, 436, 400]), body(380, 400, 280).joints
    likeness = Likeness.of(frame(xyxy, 0, 0), xyxy, joints)
    moved = xyxy + (across, down) * 2
    found = likeness.find(frame(moved, degrees, 0.2), joints)
    assert found == (
        pytest.approx(joints + np.array([across, down, 0]), abs=2.5) if is_found else None
    )
    assert likeness.find(frame(xyxy, 0, 1.1), joints) is None
