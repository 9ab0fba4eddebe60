"""Inference on a GPU, without decoding: our pipeline against Ultralytics' in batched half precision.

python -m benchmarks.gpu [--workers N] [--cameras N] [--device cpu]. Exits with 1 if a target is missed.
It needs only torch, OpenCV and Ultralytics. The CPU is for trying the script out.

Each side runs in as many processes, which share the GPU, each with as many cameras. Each is given frames as
its own decoder gives them.
"""

import argparse
import json
import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import geometric_mean

os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"  # the usual check would not survive a fork

import cv2
import numpy as np
import torch

from benchmarks import stock
from detector.frames import YuvFrame, rgb_matrix
from detector.pipeline import FRAMES_PER_SECOND, Pipeline
from detector.rules import Rules
from detector.runtimes.pytorch import pytorch_runtime
from detector.scene import Scene
from detector.types import Picture
from detector.video import actors
from detector.vocabulary import Item
from detector.weights import SHIPPED

SETTLING_S, PEER_SIZE = 6, 640
TARGETS = {"vs_ultralytics": 3, "quiet_cameras": 200}
FORK = multiprocessing.get_context("fork")  # shares the pictures; the parent never touches CUDA

type Step = Callable[[int], object]
type Side = Callable[[str, str, list[Picture], int], Step]


def planes_of(picture: Picture) -> list[np.ndarray]:
    brightness, *colours = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb))
    return [brightness, *(plane[::2, ::2].copy() for plane in colours[::-1])]


def ours(device: str, scene: str, pictures: list[Picture], cameras: int) -> Step:
    """No two cameras are in step."""
    pipeline, to_rgb = Pipeline(pytorch_runtime(SHIPPED, device)), rgb_matrix(0, is_full_range=True)
    watched = [Scene(Rules((Item.HELMET, Item.WORK_CLOTHES))) for _ in range(cameras)]
    decoded = list(map(planes_of, pictures))

    def step(number: int) -> object:
        shown = (decoded[(number + 7 * camera) % len(decoded)] for camera in range(cameras))
        frames = (YuvFrame(planes, to_rgb, number / FRAMES_PER_SECOND) for planes in shown)
        return pipeline.step(list(zip(watched, frames, strict=True)))

    return step


def peer(device: str, scene: str, pictures: list[Picture], cameras: int) -> Step:
    """It is spared tracking, which Ultralytics does in batches only for streams that it decodes itself."""
    walkers = actors.SCENES[scene]
    models = [stock.stock("pytorch", task, PEER_SIZE, walkers) for task in ("detect", "pose")]
    options = {
        "imgsz": stock.shape_of(PEER_SIZE),
        "device": device,
        "quantize": 16 if device == "cuda" else 32,
    }

    def step(number: int) -> None:  # one model at a time, so that each runs 5 times a second
        batch = [pictures[(number + 7 * camera) % len(pictures)] for camera in range(cameras)]
        models[number % 2].predict(batch, verbose=False, **options)
        torch.set_num_threads(1)  # which Ultralytics raises when it starts

    return step


def capacity(side: Side, scene: str, pictures: list[Picture], given: argparse.Namespace) -> float:
    """How many cameras all of the workers together analyse in real time."""
    ready, taken = FORK.Barrier(given.workers), FORK.SimpleQueue()
    first = SETTLING_S * FRAMES_PER_SECOND if side is ours else 4

    def work() -> None:
        torch.set_num_threads(1)
        step = side(given.device, scene, pictures, given.cameras)
        for number in range(first + len(pictures)):
            if number == first:
                ready.wait(300)
                began_s = time.monotonic()
            step(number)
        taken.put(time.monotonic() - began_s)

    workers = [FORK.Process(target=work) for _ in range(given.workers)]
    for act in (FORK.Process.start, FORK.Process.join):
        list(map(act, workers))
    if any(worker.exitcode for worker in workers):
        raise SystemExit("A worker failed.")
    return given.workers * given.cameras * actors.ACT_S / max(taken.get() for _ in workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=max(1, len(os.sched_getaffinity(0)) - 2))
    parser.add_argument("--cameras", type=int, default=16, help="to each worker")
    parser.add_argument("--device", default="cuda")
    arguments, held = parser.parse_args(), {}
    cv2.setNumThreads(1)
    for scene, walkers in actors.SCENES.items():
        times = [n / FRAMES_PER_SECOND for n in range(actors.ACT_S * FRAMES_PER_SECOND)]
        with ThreadPoolExecutor() as pool:
            pictures = list(pool.map(partial(actors.picture_of, walkers, "calm"), times))
        held[scene] = {s.__name__: capacity(s, scene, pictures, arguments) for s in (ours, peer)}
        print(
            json.dumps({"scene": scene} | {n: round(c, 1) for n, c in held[scene].items()}),
            flush=True,
        )
    found = {
        "vs_ultralytics": round(geometric_mean(c["ours"] / c["peer"] for c in held.values()), 2),
        "quiet_cameras": int(held["quiet"]["ours"]),
    }
    print(json.dumps(found))
    raise SystemExit(any(found[name] < least for name, least in TARGETS.items()))


if __name__ == "__main__":
    main()
