"""One system of real processes goes through every fault in turn, as it would over the years."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import httpx
import psycopg
import pytest

from tests.support.fleet import CAMERAS, GATES, Fleet, decoder_of, inference_of, signal_all
from tests.support.processes import program, wait_for

pytestmark = pytest.mark.slow

STEP_BACK = """
DO $$ DECLARE c record; BEGIN
FOR c IN SELECT table_name AS name,
    string_agg(format('%1$I = %1$I + interval ''1 h''', column_name), ', ') AS sets
    FROM information_schema.columns
    WHERE table_schema = 'public' AND data_type = 'timestamp with time zone' GROUP BY 1
LOOP EXECUTE format('UPDATE %I SET %s', c.name, c.sets); END LOOP; END $$
"""


@pytest.fixture(scope="module")
def system(tmp_path_factory, runtime):
    with Fleet(tmp_path_factory.mktemp("fleet")) as fleet:
        fleet.up()
        yield fleet


@pytest.fixture
def fleet(system):
    for worker in system.workers:
        if worker.popen.poll() is not None:  # left by a test that failed
            worker.start()
    system.settle()
    system.began_at = system.now()
    yield system
    for process in system.running:
        print(process.log.name, process.output[-2500:], sep="\n")


def moved(before, after):
    return {name for name in before if before[name] != after[name]}


@pytest.mark.parametrize("how", ["killed", "stopped"])
def test_a_workers_cameras_move_and_come_back_to_a_slow_starter(fleet, how):
    before, worker = fleet.holders(), fleet.workers[0]
    if how == "killed":
        fleet.kill(worker)
    else:
        assert worker.stop() == 0
    fleet.settle([4])
    assert fleet.gaps_since(fleet.began_at) == moved(before, fleet.holders()) != set()
    fleet.fall()
    wait_for(
        lambda: (
            len(fleet.rows("SELECT 1 FROM incidents_incident WHERE kind = 'fall'"))
            >= fleet.falls.total()
        )
    )

    worker.start()
    if how == "killed":  # and its networks take 20 s to load, in which it must take no camera
        (loading := inference_of(worker)).suspend()
        time.sleep(20)
        assert (fleet.shares(), fleet.live()) == ([4], set(CAMERAS))
        loading.resume()
    fleet.settle()
    fleet.check()


def test_a_worker_paused_in_a_transaction_holds_nobody_up_and_its_stale_writes_are_refused(
    fleet,
):
    before, worker = fleet.holders(), fleet.workers[0]
    with psycopg.connect(fleet.postgres.url) as blocker:
        blocker.execute("SELECT 1 FROM cameras_camera FOR UPDATE")
        time.sleep(1.5)  # its next tick waits for these rows, and has them once it is paused
        signal_all(worker, signal.SIGSTOP)
    try:
        fleet.settle([4])
        assert fleet.gaps_since(fleet.began_at) >= moved(before, fleet.holders()) != set()
        fleet.fall()
        time.sleep(5)  # so that it wakes to men who lie on the floor
    finally:
        signal_all(worker, signal.SIGCONT)
    fleet.settle()
    fleet.check()


def test_an_added_worker_gets_cameras_by_its_capacity(fleet):
    ((capacity,),) = fleet.rows("SELECT max(capacity) FROM cameras_worker")
    with fleet.start("worker", SITESAFETY_CAPACITY=str(2 * capacity)):
        fleet.settle([1, 1, 2])
        busiest = "SELECT capacity FROM cameras_worker w JOIN cameras_camera ON worker_id = w.id"
        assert fleet.rows(f"{busiest} GROUP BY w.id HAVING count(*) = 2") == [(2 * capacity,)]
        fleet.check()


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGSTOP], ids=["crashing", "hanging"])
def test_a_decoder_and_an_inference_process_are_replaced(fleet, number):
    victims = decoder_of(fleet.workers[0]), inference_of(fleet.workers[1])
    for victim in victims:
        victim.send_signal(number)
    wait_for(lambda: not any(victim.is_running() for victim in victims))
    fleet.settle()
    if number == signal.SIGSTOP:  # a crash is mended before a camera counts as blind
        assert fleet.gaps_since(fleet.began_at) == set(CAMERAS)
    fleet.fall()
    fleet.check()


def test_redis_is_restarted_three_times_and_flushed_and_the_web_process_too(fleet):
    fleet.fall()
    for _ in range(3):
        fleet.kill(fleet.redis)
        time.sleep(1)
        fleet.redis.start()
        wait_for(lambda: fleet.is_healthy("redis"))
        time.sleep(1)
    flush = [program("redis-cli"), "-e", "-p", str(fleet.redis_port), "flushall"]
    subprocess.run(flush, env=fleet.environment("redis"), check=True)
    fleet.kill(fleet.web)
    fleet.web.start()
    fleet.postgres.run("INSERT INTO django_session VALUES ('old', '', now() - interval '1 day')")
    fleet.check()
    wait_for(lambda: fleet.is_healthy("web"))
    wait_for(
        lambda: not fleet.rows("TABLE django_session"), 90
    )  # so beat and the workers talk again
    assert fleet.gaps_since(fleet.began_at) == set()


def test_postgres_is_away_for_a_minute_while_someone_falls(fleet):
    before = fleet.holders()
    fleet.postgres.stop()
    fleet.fall()
    probes = [httpx.get(f"{fleet.url}/{path}", timeout=30) for path in ("healthz", "readyz")]
    assert [probe.status_code for probe in probes] == [200, 503]
    time.sleep(55)
    fleet.postgres.start()
    fleet.check()
    assert fleet.holders() == before
    assert fleet.gaps_since(fleet.began_at) == set(CAMERAS)  # for which nobody vouched at the time


def test_everything_is_killed_at_once_before_a_fall_was_notified(fleet):
    fleet.hook.failures = 1000
    fleet.fall()
    wait_for(lambda: fleet.hook.failures < 999)
    wait_for(lambda: not any(camera.acts for camera in fleet.cameras.values()))
    services = fleet.postgres, fleet.redis, fleet.web, fleet.beat, *fleet.workers
    fleet.kill(*services[::-1])
    fleet.hook.failures = 0
    for service in services:
        service.start()
        fleet.now()
    fleet.settle()
    fleet.check()
    assert fleet.gaps_since(fleet.began_at) == set(CAMERAS)


def test_on_a_full_disk_a_fall_is_still_raised_and_notified(fleet):
    folders = [fleet.folder / "data" / name for name in ("media", "spool")]
    try:
        for folder in folders:
            mount = subprocess.run(
                ["mount", "-t", "tmpfs", "-o", "size=4k", "full", folder], check=False
            )
            if mount.returncode:
                pytest.skip("only root can make a small disk")
            (folder / "filler").write_bytes(bytes(4096))
        fleet.fall()
        fleet.check()
    finally:
        for folder in filter(os.path.ismount, folders):
            subprocess.run(["umount", "--lazy", folder], check=True)
    lately = (
        f"SELECT snapshot, clip_lost FROM incidents_incident WHERE raised_at > '{fleet.began_at}'"
    )
    assert fleet.rows(lately) == [("", True)] * 2
    assert fleet.gaps_since(fleet.began_at) == set()


def test_the_clock_steps_back_an_hour_just_as_a_worker_dies(fleet):
    """Processes keep only monotonic time, so moving every stored time ahead is the same."""
    before = fleet.holders()
    fleet.kill(fleet.workers[0])

    def step_back():
        with suppress(psycopg.errors.DeadlockDetected):
            fleet.postgres.run(STEP_BACK)
            return True

    wait_for(step_back)
    fleet.settle([4])
    fleet.fall()
    fleet.check()
    recent = "SELECT camera_name FROM cameras_spell WHERE state <> 'live' AND until < now()"
    assert {name for (name,) in fleet.rows(recent)} == moved(before, fleet.holders())
    assert set(GATES) <= fleet.live()
    assert "canary" not in "".join(process.output for process in fleet.running)
