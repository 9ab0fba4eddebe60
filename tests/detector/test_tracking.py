import numpy as np
import pytest

from detector.tracking import Sighting, Tracker
from tests.support.bodies import body, track_bodies


def step(tracker, time_s, detected, score=0.5, belief=0.6, joints_of=None):
    track_bodies(
        tracker, time_s, detected, detected if joints_of is None else joints_of, score, belief
    )
    tracker.prune(time_s, 1920)
    return [track.id for track in tracker.tracks]


def test_two_people_who_pass_each_other_keep_their_ids():
    tracker = Tracker()
    for n in range(40):
        ids = step(tracker, n / 10, [body(300 + 10 * n), body(700 - 10 * n, 560)])
    assert ids == [1, 2]
    assert tracker.tracks[0].xyxy == pytest.approx(body(690).xyxy)


def test_someone_the_detector_loses_mid_fall_is_followed_by_their_joints():
    tracker = Tracker()
    step(tracker, 0, [body()])
    for n in range(1, 10):
        assert step(tracker, n / 10, [], joints_of=[body(degrees=10 * n)]) == [1]
    assert tracker.tracks[0].xyxy == pytest.approx(body(degrees=90).xyxy, abs=15)


@pytest.mark.parametrize(("hidden_s", "ids"), [(1, [1]), (8, [2])])
def test_a_short_occlusion_keeps_the_id(hidden_s, ids):
    tracker = Tracker()
    step(tracker, 0, [body()])
    step(tracker, hidden_s, [])
    assert step(tracker, hidden_s + 0.1, [body(520)]) == ids


def test_someone_who_is_lost_at_the_side_has_left():
    tracker = Tracker()
    step(tracker, 0, [body(30)])
    assert step(tracker, 0.1, []) == []


def test_a_faint_box_continues_a_track_but_starts_none():
    tracker = Tracker()
    assert step(tracker, 0, [body()], score=0.2) == []
    step(tracker, 0.2, [body()])
    step(tracker, 0.4, [body(510)], score=0.2, joints_of=[])
    assert [track.seen_s for track in tracker.tracks] == [0.4]


def test_a_chair_that_the_detector_takes_for_a_person_starts_no_track():
    assert step(Tracker(), 0, [body()], belief=0.1) == []


def test_a_track_that_slid_onto_a_chair_is_dropped():
    tracker = Tracker()
    step(tracker, 0, [body()])
    tracker.tracks[0].reconsider(0.05, 3)
    assert step(tracker, 3, [], joints_of=[body()]) == []


def test_a_box_with_no_body_in_it_is_no_person():
    assert step(Tracker(), 0, [body()], joints_of=[]) == []


def test_two_boxes_on_one_body_are_one_track():
    upper_half = body()
    upper_half.xyxy[3] = 400
    assert step(Tracker(), 0, [body(), upper_half], joints_of=[body()]) == [1]


@pytest.mark.parametrize(
    ("lying", "after_s", "is_the_same"),
    [
        ((167, 283, 483, 385), 0.65, True),
        ((560, 283, 876, 385), 0.65, True),
        ((167, 283, 483, 385), 0.1, False),
        ((60, 283, 376, 385), 0.65, False),
        ((340, 330, 483, 385), 0.65, False),
    ],
    ids=["left", "right", "too soon", "not from their feet", "too short"],
)
def test_someone_who_topples_between_two_frames_keeps_their_track(lying, after_s, is_the_same):
    tracker = Tracker()
    tracker.start(Sighting(np.array([464.0, 84, 580, 395]), 0.9), 0.95, 0)
    newcomers = tracker.update([Sighting(np.array(lying, float), 0.9)], after_s)
    assert (not newcomers) == is_the_same
