"""Monitored time, on a clock that is passed in."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from dashboard.cameras import coverage
from dashboard.cameras.models import Camera, Spell
from detector.vocabulary import Fault

ZERO = datetime(2026, 3, 1, tzinfo=UTC)


def at(seconds):
    return ZERO + timedelta(seconds=seconds)


def report(second, analysed_s, fault="", since_s=None, enabled=True):
    camera = Camera.objects.get()
    camera.now, camera.leased_at, camera.leased_until = at(second), at(-60), at(second + 9)
    camera.analysed_at, camera.fault, camera.enabled = at(analysed_s), fault, enabled
    coverage.note(camera, None if since_s is None else at(since_s))


def live(start, end):
    for second in range(start, end + 1):
        report(second, second)


def story(now_s):
    camera = Camera.objects.get()
    camera.now = at(now_s)
    found = coverage.over(camera, timedelta(days=1))
    assert all(newer.started_at == older.until for newer, older in pairwise(Spell.objects.all()))
    gaps = [
        (g.state, (g.started_at - ZERO).seconds, (g.until - ZERO).seconds)
        for g in reversed(found.gaps)
    ]
    return found.monitored.seconds, gaps


def test_an_outage_counts_from_the_last_frame(camera):
    live(0, 10)
    for second in range(11, 30):
        report(second, 10)
    live(30, 40)
    assert story(40) == (20, [("offline", 10, 30)])


@pytest.mark.parametrize("fault", Fault)
def test_a_fault_earns_no_time_from_when_it_began(camera, fault):
    live(0, 29)
    for second in range(30, 40):
        report(second, second, fault, since_s=10)
    live(40, 45)
    assert story(45) == (15, [(fault, 10, 40)])


def test_time_with_no_worker_is_a_gap_while_it_lasts_and_afterwards(camera):
    live(0, 10)
    assert story(100) == (10, [("unwatched", 10, 100)])
    live(200, 210)
    assert story(210) == (20, [("unwatched", 10, 200)])


def test_time_switched_off_is_named_as_that(camera):
    live(0, 10)
    report(11, 10, enabled=False)
    live(200, 210)
    assert story(210) == (20, [("off", 10, 200)])


def test_only_unbroken_coverage_is_100_percent():
    day = timedelta(days=1)
    assert coverage.Coverage(day - timedelta(seconds=1), day, []).percent == 99.9
    assert coverage.Coverage(timedelta(), timedelta(), []).percent == 0


def test_a_gap_keeps_its_cause_while_the_camera_comes_back(camera):
    for second, problem in enumerate(["", "Wrong path", ""]):
        Camera.objects.update(problem=problem)
        report(second, -60)
    live(3, 5)
    assert Spell.objects.get(state="offline").explanation == "Wrong path"
