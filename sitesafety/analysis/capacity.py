"""What one camera costs, and so how many fit."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

import av
import cv2

from detector.errors import Unreadable
from detector.health.aim import Aim
from detector.health.checkup import Checkup
from detector.pipeline import Pipeline
from detector.rules import Rules
from detector.scene import Scene
from detector.video import actors, scenes
from detector.video.files import VideoFile
from detector.vocabulary import Item
from sitesafety.analysis.analyser import watched

CORES = os.process_cpu_count() or 1
USABLE_SHARE = 0.8  # the rest is for clips, live pictures, the database and busy moments
SETTLING_S, LONGEST_S = 6, 120
USUAL_RULES = Rules((Item.HELMET, Item.WORK_CLOTHES))
STEADY = ("calm",) * 3
COMPOSED: dict[str, Callable[[], Path]] = {
    "empty, 1080p": partial(scenes.footage, "empty", actors.FULL, STEADY),
    "2 people, 1080p": partial(scenes.footage, "quiet", actors.FULL, STEADY),
    "2 people, 360p substream": partial(scenes.footage, "quiet", scenes.SUBSTREAM, STEADY),
    "12 people, 1080p": partial(scenes.footage, "crowded", actors.FULL, STEADY),
}


def measure(pipeline: Pipeline, path: Path) -> dict[str, float]:
    """The first seconds are left out, in which everything is looked at once. Seconds are per second."""
    cv2.setNumThreads(1)
    scene, checkup, marks, decoding_s = Scene(USUAL_RULES), Checkup(Aim()), [], 0.0
    with VideoFile(path) as video:
        video.stream.cctx.thread_count = 1

        def frames() -> Iterator[tuple[float, av.VideoFrame]]:
            nonlocal decoding_s
            before_s = time.thread_time()
            for timed in takewhile(lambda timed: timed[0] < LONGEST_S, video.frames()):
                decoding_s += time.thread_time() - before_s
                yield timed
                before_s = time.thread_time()

        for time_s, _, report in watched(pipeline, scene, frames()):
            if report:
                checkup.take(report.frame, [])
                marks.append((time_s, time.process_time(), time.thread_time(), decoding_s))
    settled = [mark for mark in marks if mark[0] >= min(SETTLING_S, marks[-1][0] / 2)]
    if len(settled) < 2:
        raise Unreadable("it is too short to time")
    seconds, *spent = (last - first for first, last in zip(settled[0], settled[-1], strict=True))
    cpu_s, thread_s, decoding_s = (each / seconds for each in spent)
    # A worker's one analysing thread can be full before the cores are.
    return {
        "cpu_s": round(cpu_s, 3),
        "decoding_s": round(decoding_s, 3),
        "cameras": int(USABLE_SHARE * CORES / cpu_s),
        "per_worker": int(USABLE_SHARE * min(CORES / cpu_s, 1 / (thread_s - decoding_s))),
    }
