"""Processor seconds for each second of camera: the shipped worker against stock Ultralytics pipelines.

python -m benchmarks.peers [--json]. Exits with 1 if a target is missed, or the run is void.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

from benchmarks import cameras
from detector.video import actors, scenes
from detector.video.files import VideoFile
from detector.weights import SHIPPED

CAMERAS = {"empty": 8, "quiet": 4, "crowded": 1}  # as many as fit on two cores
PEER_SECONDS, PEER_SIZE = 8, 640  # a peer does the same work on every frame
TARGETS = {"vs_openvino": 3, "vs_pytorch": 8}


def floor_s(video: Path) -> float:
    def decode(_: int) -> float:
        with VideoFile(video) as file:
            file.stream.cctx.thread_count, began_s = 1, time.thread_time()
            for _frame in file.frames():
                pass
            return (time.thread_time() - began_s) / file.seconds

    return round(fmean(on_every_core(decode)), 3)


def on_every_core[Result](job: Callable[[int], Result]) -> list[Result]:
    """As on a full machine, like ours, since cores may share hardware."""
    with ThreadPoolExecutor(len(cores := os.sched_getaffinity(0))) as pool:
        return list(pool.map(job, cores))


def peer(runtime: str, size: int, scene: str, video: Path) -> dict[str, float]:
    def run(core: int) -> dict[str, float]:
        order = json.dumps([runtime, size, scene, str(video), PEER_SECONDS])
        command = [sys.executable, "-m", "benchmarks.stock", order, str(core)]
        return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])

    results = on_every_core(run)
    return {name: round(fmean(each[name] for each in results), 3) for name in results[0]}


def measure(scene: str) -> dict[str, Any]:
    steady = scenes.footage(scene, acts=("calm", "calm"))
    found = {
        "scene": scene,
        "floor_s": floor_s(steady),
        "ours": cameras.watch(scene, CAMERAS[scene]),
    }
    for runtime in ("openvino", "pytorch"):
        found[runtime] = peer(runtime, PEER_SIZE, scene, steady)
        found[f"{runtime}_at_our_size"] = peer(
            runtime, SHIPPED.weights["detector"].size, scene, steady
        )
    return found


def is_void(found: dict[str, Any]) -> bool:
    ours = found["ours"]
    wanted = ours["cameras"] if actors.SCENES[found["scene"]] else 0
    return not ours["cameras_with_fall"] == ours["of_them_small"] == wanted


def main() -> None:
    results = []
    for scene in actors.SCENES:
        results.append(found := measure(scene))
        print(json.dumps(found, indent=None if "--json" in sys.argv else 2), flush=True)
    void = [found["scene"] for found in results if is_void(found)]
    ratios = {
        f"vs_{name}": round(
            geometric_mean(r[name]["cpu_s"] / r["ours"]["cpu_s"] for r in results), 2
        )
        for name in ("openvino", "pytorch", "openvino_at_our_size", "pytorch_at_our_size")
    }
    missed = [name for name, least in TARGETS.items() if ratios[name] < least]
    missed += [
        f"{r['scene']}: {miss}" for r in results for miss in cameras.misses(r["ours"], r["scene"])
    ]
    print(
        json.dumps((dict.fromkeys(ratios) if void else ratios) | {"void": void, "missed": missed})
    )
    sys.exit(bool(void or missed))


if __name__ == "__main__":
    main()
