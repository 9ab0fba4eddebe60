"""The shipped worker, with its defaults, on cameras that all show one scene over RTSP.

python -m benchmarks.cameras SCENE COUNT [--substream] [--minutes N]. Exits with 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from detector.runtimes import open_runtime
from detector.video import actors, scenes
from tests.support.cameras import RtspCamera
from tests.support.compose import Compose
from tests.support.processes import ROOT, wait_for
from tests.support.services import MediaMtx

STAGGER_S = 8  # over which the cameras begin, so that their people do not fall in step
FAR_FEET = 0.4  # of the picture's height: above it walk only those who are 140 px tall
SAMPLE_EVERY_S = 5
WORKER_MB, CAMERA_MB = 1200, 60
REGISTER = "from tests.support.records import *; [add_camera(u.split('/')[-1], None, Address(u)) for u in {}]"
FIRST_OF_EACH = """
SELECT camera_name, kind = 'fall', min(extract(epoch FROM stored.at))::float,
       min((spot->>3)::float), count(*)
FROM incidents_incident JOIN stored USING (id) GROUP BY 1, 2
"""
# `raised_at` is the time of the frame, which leaves out the delay that is to be measured.
NOTE_ARRIVALS = """
CREATE TABLE stored (id uuid, at timestamptz);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO stored VALUES (NEW.id, clock_timestamp()); RETURN NEW; END';
CREATE TRIGGER note AFTER INSERT ON incidents_incident FOR EACH ROW EXECUTE FUNCTION note()
"""


def memory_mb(processes: list[psutil.Process]) -> float:
    """Proportional set size, which counts shared pages once."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def cpu_s(processes: list[psutil.Process]) -> float:
    """With that of children who have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def alarms(site: Compose, began_at: dict[str, float]) -> dict[str, Any]:
    rows = site.postgres.rows(FIRST_OF_EACH)
    falls = [at - began_at[name] - scenes.LAND_S for name, is_fall, at, *_ in rows if is_fall]
    violations = [
        at - began_at[name] - scenes.ENTER_S for name, is_fall, at, *_ in rows if not is_fall
    ]
    return {
        "cameras_with_fall": len(falls),
        "falls": sum(count for _, is_fall, *_, count in rows if is_fall),
        "fall_worst_s": round(max(falls, default=0), 2),
        "cameras_with_violation": len(violations),
        "of_them_small": sum(not row[1] and row[3] < FAR_FEET for row in rows),
        "violations": sum(count for _, is_fall, *_, count in rows if not is_fall),
        "violation_worst_s": round(max(violations, default=0), 2),
    }


def watch(
    scene: str, count: int, size: tuple[int, int] = actors.FULL, minutes: int = 1
) -> dict[str, Any]:
    """Its cost is that of all the worker's processes, from when the people appear."""
    video, names = scenes.footage(scene, size), [f"camera-{number}" for number in range(count)]
    open_runtime()  # converts the networks
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        site, server = stack.enter_context(Compose(folder)), stack.enter_context(MediaMtx(folder))
        site.up()
        site.postgres.run(NOTE_ARRIVALS)
        register = ["manage.py", "shell", "-v0", "-c", REGISTER.format([*map(server.url, names)])]
        subprocess.run(
            [sys.executable, *register], cwd=ROOT, env=site.environment("web"), check=True
        )
        site.start("beat")
        worker, began_at = site.start("worker"), {}
        wait_for(lambda: not site.postgres.rows("SELECT 1 FROM cameras_camera WHERE problem = ''"))
        for name in names:
            began_at[name] = stack.enter_context(RtspCamera(video, server.url(name))).began_at
            time.sleep(STAGGER_S / count)
        time.sleep(scenes.ENTER_S - (STAGGER_S + STAGGER_S / count) / 2)

        began_s, before_s, memory, blind, strained = (
            time.monotonic(),
            cpu_s(worker.family()),
            [],
            0,
            0,
        )
        while time.monotonic() - began_s < 60 * minutes:
            time.sleep(SAMPLE_EVERY_S)
            memory.append(round(memory_mb(worker.family())))
            blind += len(site.postgres.rows("SELECT 1 FROM cameras_camera WHERE fault <> ''"))
            strained += len(site.postgres.rows("SELECT 1 FROM cameras_worker WHERE is_strained"))
        cost_s = (cpu_s(worker.family()) - before_s) / (time.monotonic() - began_s) / count
        quarter = len(memory) // 4
        return {
            "cameras": count,
            "cpu_s": round(cost_s, 3),
            "peak_mb": max(memory),
            "peak_mb_by_quarter": [max(memory[n * quarter : (n + 1) * quarter]) for n in range(4)],
            "blind_share": round(blind / count / len(memory), 2),
            "strained_share": round(strained / len(memory), 2),
            "without_clip": len(
                site.postgres.rows("SELECT 1 FROM incidents_incident WHERE clip_id IS NULL")
            ),
            **alarms(site, began_at),
        }


def misses(found: dict[str, Any], scene: str) -> list[str]:
    wanted = found["cameras"] if actors.SCENES[scene] else 0
    targets = {
        "a fall on each camera": found["cameras_with_fall"] == wanted,
        "a violation on each camera": found["cameras_with_violation"] == wanted,
        "falls within 3 s": found["fall_worst_s"] <= 3,
        "violations within 5 s": found["violation_worst_s"] <= 5,
        "no camera overloaded or otherwise blind": not found["blind_share"],
        "memory": found["peak_mb"] < WORKER_MB + CAMERA_MB * found["cameras"],
    }
    return [name for name, is_met in targets.items() if not is_met]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", choices=actors.SCENES)
    parser.add_argument("count", type=int)
    parser.add_argument("--substream", action="store_true")
    parser.add_argument("--minutes", type=int, default=1)
    arguments = parser.parse_args()
    size = scenes.SUBSTREAM if arguments.substream else actors.FULL
    found = watch(arguments.scene, arguments.count, size, arguments.minutes)
    print(json.dumps(found | {"missed": (missed := misses(found, arguments.scene))}))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
