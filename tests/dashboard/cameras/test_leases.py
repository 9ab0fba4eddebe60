import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from math import inf
from uuid import uuid7

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from dashboard.cameras import leases
from dashboard.cameras.models import Camera, Refusal, Spell, Worker
from dashboard.cameras.states import State
from dashboard.cameras.types import Health, WorkerInfo
from detector.sources import Problem
from tests.support.records import add_camera

FIRST, SECOND = uuid7(), uuid7()


def tick(worker, health=None):
    return leases.tick(WorkerInfo(worker, "host", "CPU", ()), health or {})


def held(worker):
    return {lease.camera_id for lease in tick(worker)}


def pass_time(seconds):
    back = timedelta(seconds=seconds)
    Worker.objects.update(seen_at=F("seen_at") - back, joined_at=F("joined_at") - back)
    Refusal.objects.update(at=F("at") - back)
    Camera.objects.update(
        **{name: F(name) - back for name in ("leased_at", "leased_until", "analysed_at")}
    )


def add_cameras(count):
    return {add_camera(str(n)).pk for n in range(count)}


def state():
    camera = Camera.objects.with_state().get()
    return camera.state, camera.explanation


def test_a_lease_carries_what_the_worker_needs_and_never_prints_the_password(camera):
    (lease,) = tick(FIRST)
    assert (lease.source.urls, lease.rules.required) == (
        ("rtsp://viewer:canary@gate.invalid/main",),
        ("helmet", "work_clothes"),
    )
    assert "canary" not in repr(lease)


def test_a_camera_moves_only_when_its_lease_has_run_out(camera):
    tick(FIRST)
    pass_time(7)
    assert tick(SECOND) == []
    pass_time(3)
    assert [lease.epoch for lease in tick(SECOND)] == [2]
    assert tick(FIRST, {camera.pk: Health(time.monotonic(), "stale news")}) == []
    assert Camera.objects.values_list("analysed_at", "problem").get() == (None, "")


def test_a_worker_that_lost_the_database_keeps_what_nobody_took(camera):
    before = tick(FIRST)
    pass_time(60)
    assert tick(FIRST) == before


def test_a_worker_that_stops_hands_over_at_once(camera):
    tick(FIRST)
    leases.resign(FIRST)
    assert held(SECOND) == {camera.pk}


def test_a_new_worker_gets_its_share(db):
    cameras = add_cameras(5)
    assert (held(FIRST), held(SECOND)) == (cameras, set())
    first, second = held(FIRST), held(SECOND)
    assert (len(first), len(second), first | second) == (3, 2, cameras)


def test_workers_that_race_never_hold_the_same_camera(transactional_db):
    def claim(worker):
        try:
            return [camera for _ in range(3) for camera in held(worker)]
        finally:
            connection.close()

    cameras, workers = add_cameras(12), [uuid7() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(claim, workers))
    for worker in workers:
        tick(worker)
    assert sorted(camera for worker in workers for camera in held(worker)) == sorted(cameras)


def test_a_camera_that_is_switched_off_is_let_go(camera):
    tick(FIRST)
    Camera.objects.update(enabled=False)
    assert (tick(FIRST), state()) == ([], (State.OFF, ""))


def test_a_camera_is_live_only_while_its_frames_are_analysed(camera):
    assert state()[0] is State.UNWATCHED
    tick(FIRST)
    assert state()[0] is State.CONNECTING
    tick(FIRST, {camera.pk: Health(-inf, "No answer")})
    assert state() == (State.OFFLINE, "No answer")
    tick(FIRST, {camera.pk: Health(time.monotonic(), "")})
    assert state()[0] is State.LIVE
    pass_time(12)
    assert state()[0] is State.UNWATCHED
    tick(FIRST, {camera.pk: Health(time.monotonic() - 12, "")})
    assert state() == (State.OFFLINE, "No pictures are being analysed")


@pytest.mark.usefixtures("camera")
def test_another_secret_key_is_named_as_the_cause(settings):
    settings.SECRET_KEY = "another"
    (lease,) = tick(FIRST)
    tick(FIRST, {lease.camera_id: Health(-inf, "")})
    assert (lease.source, state()) == (None, (State.OFFLINE, leases.LOST_ADDRESS))


def test_removing_a_camera_moves_no_other(db):
    add_cameras(5)
    for worker in (FIRST, SECOND, FIRST, SECOND):
        tick(worker)
    Worker.objects.update(joined_at=F("joined_at") - timedelta(hours=1))
    first = held(FIRST)
    Camera.objects.filter(pk=min(held(SECOND))).delete()
    assert held(FIRST) == first


def test_a_refused_password_rests_for_30_minutes_also_on_another_worker(camera):
    (lease,) = tick(FIRST)
    tick(FIRST, {camera.pk: Health(-inf, Problem.WRONG_PASSWORD, lease.login)})
    leases.resign(FIRST)
    pass_time(29 * 60)
    assert tick(SECOND)[0].source is None
    tick(SECOND, {camera.pk: Health(-inf, "")})
    assert state() == (State.OFFLINE, Problem.WRONG_PASSWORD)
    pass_time(61)
    assert tick(SECOND)[0].source == lease.source


def test_a_refused_test_does_not_stop_a_running_stream(camera):
    (lease,) = tick(FIRST)
    Refusal.objects.note(lease.login)
    assert tick(FIRST, {camera.pk: Health(time.monotonic(), "")})[0].source == lease.source


def test_steady_cameras_cost_a_tick_no_query_each_and_still_earn_monitored_time(site):
    cameras, worker = (
        [add_camera(f"Camera {n}", site) for n in range(30)],
        WorkerInfo(uuid7(), "", "", ()),
    )

    def tick():
        leases.tick(worker, {camera.pk: Health(time.monotonic(), "") for camera in cameras})
        return set(Spell.objects.exclude(state="connecting").values_list("state", "until"))

    before = [tick() for _ in range(3)][-1]
    with CaptureQueriesContext(connection) as queries:
        ((state, until),) = tick()
    assert len(queries) < len(cameras)
    assert state == "live"
    assert until > max(at for _, at in before)


def test_even_the_quickest_handover_is_a_gap(camera):
    for worker in (FIRST, SECOND):
        tick(worker)
        assert Camera.objects.with_state().get().state is State.CONNECTING
        tick(worker, {camera.pk: Health(time.monotonic(), "")})
        leases.resign(worker)
    assert list(Spell.objects.values_list("state", flat=True)) == ["live", "connecting"] * 2
