"""What 1,000 cameras ask of Postgres and Redis, from simulated workers that run the real writing code.

python -m benchmarks.fleet [--workers N] [--cameras N]. Exits with 1 if a lease or an incident is lost.
"""

import argparse
import json
import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid7

import django
import numpy as np
import redis
from django.db import connection
from django.utils import timezone

from benchmarks.cameras import cpu_s
from tests.support.compose import Compose
lazy from dashboard.cameras.types import Health, WorkerInfo
lazy from dashboard.incidents import store
lazy from dashboard.live import push
lazy from dashboard.reports import ledger
lazy from dashboard.reports.types import Stint, Timesheet
lazy from dashboard.sites.calendar import whole_minute
lazy from dashboard.sites.models import Site
lazy from sitesafety.worker.watcher import assignments_for
lazy from tests.support.records import add_camera, finding
lazy from tests.support.room import jpeg

SETTLING_S, SECONDS, PROCESSES = 15, 60, 2
INCIDENT_EVERY_S, TIMESHEET_EVERY_S = 600, 20  # the first on each camera
WATCHED_SHARE, TILES_A_SECOND = 0.128, 2  # two walls of 64
COUNTS = """
SELECT xact_commit, tup_inserted + tup_updated, pg_wal_lsn_diff(pg_current_wal_lsn(), '0/0')::float
FROM pg_stat_database WHERE datname = current_database()
"""


def simulate(number: int, workers: int, begins_at: float) -> tuple[list[float], int]:
    """Returns the time of each tick, and how many incidents it raised."""
    about, rng = (
        WorkerInfo(uuid7(), f"host-{number}", "Simulated", ()),
        np.random.default_rng(number),
    )
    held: list[Any] = []
    ticks, raised, tile = [], 0, jpeg()
    for second in range(-SETTLING_S, SECONDS):
        time.sleep(max(0, begins_at + second + number / workers - time.time()))
        began_s, health = time.monotonic(), Health(time.monotonic() - 0.1, "")
        held = [
            a.lease for a in assignments_for(about, {each.camera_id: health for each in held}, {})
        ]
        ticks += [time.monotonic() - began_s] * (second >= 0)
        for index, lease in enumerate(held if second >= 0 else ()):
            where = {
                "camera_id": lease.camera_id,
                "site_id": lease.site_id,
                "camera_name": lease.name,
            }
            if rng.random() < 1 / INCIDENT_EVERY_S:
                store.store(finding(**where, worker_id=about.id, epoch=lease.epoch, snapshot=tile))
                raised += 1
            for _ in range(TILES_A_SECOND * (index < WATCHED_SHARE * len(held) - 0.5)):
                push.picture(lease.camera_id, tile, 0.1)
        if (second + number) % TIMESHEET_EVERY_S == 0:
            minute, times = whole_minute(timezone.now()), {"person_ms": 20_000}
            stints = (
                Stint(e.site_id, e.camera_id, e.name, "live", about.id, e.epoch, minute, "", times)
                for e in held
            )
            ledger.store_timesheet(Timesheet(uuid7(), tuple(stints)))
        connection.close()
    return ticks, raised


def host(numbers: range, workers: int, begins_at: float) -> list[tuple[list[float], int]]:
    django.setup()
    with ThreadPoolExecutor(len(numbers)) as pool:
        return list(pool.map(lambda number: simulate(number, workers, begins_at), numbers))


def measure(site: Compose, workers: int, cameras: int) -> dict[str, float]:
    os.environ.update(site.environment("web"), DJANGO_SETTINGS_MODULE="sitesafety.settings")
    django.setup()
    sites = [Site.objects.create(name=f"Site {n}", time_zone="UTC") for n in range(10)]
    for number in range(cameras):
        add_camera(f"Camera {number}", sites[number % len(sites)])
    site.postgres.run("UPDATE cameras_camera SET enabled = false; ANALYZE")
    cache = redis.Redis.from_url(os.environ["REDIS_URL"])

    def counts() -> np.ndarray:
        sent: Any = cache.info()
        used = cpu_s(site.postgres.family()), cpu_s(site.redis.family())
        return np.array([*site.postgres.rows(COUNTS)[0], sent["total_net_input_bytes"], *used])

    begins_at = time.time() + SETTLING_S + 5
    with ProcessPoolExecutor(PROCESSES, get_context("spawn")) as pool:
        hosts = [
            pool.submit(host, range(n, workers, PROCESSES), workers, begins_at)
            for n in range(PROCESSES)
        ]
        time.sleep(8)  # until all have joined, so that the first takes no more than its share
        site.postgres.run("UPDATE cameras_camera SET enabled = true")
        time.sleep(begins_at - time.time())
        before, epochs = (
            counts(),
            site.postgres.rows("SELECT sum(lease_epoch) FROM cameras_camera")[0][0],
        )
        results = [result for each in hosts for result in each.result()]
    commits, rows, wal, sent, postgres, of_redis = (counts() - before) / (time.time() - begins_at)
    ((moved, gaps, stored),) = site.postgres.rows(
        "SELECT sum(lease_epoch), (SELECT count(*) FROM cameras_spell WHERE state = 'unwatched'),"
        " (SELECT count(*) FROM incidents_incident) FROM cameras_camera"
    )
    return {
        "commits_per_s": round(commits),
        "rows_written_per_s": round(rows),
        "wal_mb_per_s": round(wal / 1e6, 2),
        "postgres_cores": round(postgres, 2),
        "redis_in_mb_per_s": round(sent / 1e6, 2),
        "redis_cores": round(of_redis, 2),
        "tick_p95_ms": round(1000 * np.percentile([t for ticks, _ in results for t in ticks], 95)),
        "incidents": stored,
        "lost": int(moved - epochs) + gaps + sum(raised for _, raised in results) - stored,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=20)
    parser.add_argument("--cameras", type=int, default=1000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, Compose(Path(folder)) as site:
        site.up()
        print(json.dumps(found := measure(site, arguments.workers, arguments.cameras)))
        connection.close_pool()  # type: ignore[attr-defined]
    raise SystemExit(bool(found["lost"]))


if __name__ == "__main__":
    main()
