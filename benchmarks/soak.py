"""Cameras, falls and sockets for half an hour: memory, threads and open files must stay flat.

python -m benchmarks.soak [--minutes N]. Exits with 1 if one of them grows.
"""

import argparse
import asyncio
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil

from benchmarks.cameras import memory_mb
from benchmarks.live import open_socket
from tests.support.fleet import Fleet
from tests.support.processes import ROOT

STEADY_PAGES, FLEETING_PAGES, VISIT_S = 8, 4, 5
SAMPLE_EVERY_S, FALL_EVERY_S = 5, 40
MOST_GROWTH = {"mb": 0.05, "threads": 0.1, "files": 0.1}  # from the second quarter to the last
LOG_IN = """
from django.test import Client
from dashboard.accounts.models import User
(client := Client()).force_login(User.objects.create_superuser("admin"))
print(client.session.session_key)
"""


async def watch(url: str, session: str, cameras: list[int]) -> None:
    async with await open_socket(url, session) as page:
        await page.send(json.dumps({"watch": [[pk, 384] for pk in cameras]}))
        async for message in page:
            if isinstance(message, bytes):
                await page.send(json.dumps({"drawn": int.from_bytes(message[:4])}))


async def come_and_go(*page: Any) -> None:
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(watch(*page), VISIT_S)


def usage(family: list[psutil.Process]) -> list[float]:
    counts = np.zeros(2)
    for process in family:
        with suppress(psutil.NoSuchProcess):
            counts += process.num_threads(), process.num_fds()
    return [memory_mb(family), *counts]


async def soak(fleet: Fleet, minutes: float) -> dict[str, list[list[float]]]:
    command = [sys.executable, "manage.py", "shell", "-v0", "-c", LOG_IN]
    session = subprocess.check_output(command, cwd=ROOT, env=fleet.environment("web"), text=True)
    cameras = [pk for (pk,) in fleet.rows("SELECT id FROM cameras_camera")]
    page = f"ws://127.0.0.1:{fleet.web_port}/ws/live/en/", session.strip(), cameras
    services = {"web": [fleet.web], "workers": fleet.workers, "beat": [fleet.beat]}
    samples: dict[str, list[list[float]]] = {name: [] for name in services}
    async with asyncio.TaskGroup() as group:
        visits = [watch] * STEADY_PAGES + [come_and_go] * FLEETING_PAGES
        tasks = [group.create_task(visit(*page)) for visit in visits]
        for second in range(0, round(60 * minutes), SAMPLE_EVERY_S):
            if not second % FALL_EVERY_S:
                await asyncio.to_thread(fleet.fall)
            await asyncio.sleep(SAMPLE_EVERY_S)
            for name, processes in services.items():
                samples[name].append(usage([each for p in processes for each in p.family()]))
        if any(task.done() for task in tasks):
            raise SystemExit("The server closed a socket.")
        for task in tasks:
            task.cancel()
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    with TemporaryDirectory() as folder, Fleet(Path(folder)) as fleet:
        fleet.up()
        samples, grown = asyncio.run(soak(fleet, parser.parse_args().minutes)), []
        for name, rows in samples.items():
            medians = np.array([np.median(quarter, 0) for quarter in np.array_split(rows, 4)]).T
            by_quarter = dict(zip(MOST_GROWTH, medians.round().tolist(), strict=True))
            print(json.dumps({"service": name} | by_quarter), flush=True)
            grown += [
                f"{name} {k}" for k, v in by_quarter.items() if v[3] > v[1] * (1 + MOST_GROWTH[k])
            ]
        incidents = dict(fleet.rows("SELECT kind, count(*) FROM incidents_incident GROUP BY 1"))
    print(json.dumps({"falls": fleet.falls.total(), "incidents": incidents, "grown": grown}))
    sys.exit(bool(grown))


if __name__ == "__main__":
    main()
