"""How long after an event its card is on the page, with four 1080p25 cameras on the production stack.

python -m benchmarks.alert_delay [--laps N]. Exits with 1 if a target is missed.
"""

import argparse
import json
import sys
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import psutil

from benchmarks.cameras import cpu_s, memory_mb
from detector.types import Picture
from detector.video import demo
from detector.video.writer import VideoWriter
from tests.support import browser
from tests.support.cameras import RtspCamera
from tests.support.compose import Compose
from tests.support.services import MediaMtx

CAMERAS, RATE, SIZE = 4, 25, (1920, 1080)
# He stays away for longer than an incident waits for its person, so that each lap raises new ones.
ENTERS_S, LEAVES_S, LAP_S = 8, 26, 42
EVENT_S = {"no_helmet": ENTERS_S, "no_work_clothes": ENTERS_S, "fall": ENTERS_S + demo.LANDS_AT_S}
TARGETS = {"violation_worst_s": 5, "fall_worst_s": 3, "memory_mb": 2500, "missed": 0, "extra": 0}

WITHOUT_CLIP = """
SELECT count(*) FROM incidents_incident WHERE clip_id IS NULL AND raised_at < now() - interval '30 s'
"""
NOTE_CARDS = """
window.arrivals = [];
const seen = new Set();
new MutationObserver(() => {
  for (const card of document.querySelectorAll(".card")) {
    for (const { id, camera, kind } of card.group.members) {
      if (!seen.has(id)) arrivals.push([camera, kind, Date.now() / 1000]);
      seen.add(id);
    }
  }
}).observe(document.getElementById("cards"), { childList: true, subtree: true });
"""


@cache
def grain(index: int) -> Picture:
    return np.random.default_rng(index).integers(0, 14, (SIZE[1], SIZE[0], 3), np.uint8)


def film(path: Path) -> None:
    """An empty yard in which a man with no gear appears, falls, gets up and is gone.

    Sensor grain gives the decoder about as much to do as a real camera does.
    """
    with VideoWriter(path, RATE) as writer:
        for index in range(LAP_S * RATE):
            time_s = index / RATE
            scene = (
                demo.yard(time_s - ENTERS_S) if ENTERS_S <= time_s < LEAVES_S else demo.empty_yard()
            )
            writer.write(np.asarray(cv2.add(cv2.resize(scene, SIZE), grain(index % 7))), time_s)


def watch(folder: Path, laps: int) -> tuple[list[Any], dict[str, float], dict[str, Any]]:
    """The cards as they arrived, when each camera began, and what the run cost."""
    film(video := folder / "yard.mp4")
    with ExitStack() as stack:
        site = stack.enter_context(Compose(folder))
        site.up()
        site.start("beat")
        site.start("worker")
        server, page = (
            stack.enter_context(MediaMtx(folder)),
            stack.enter_context(browser.chromium()),
        )
        browser.create_admin(page, browser.setup_link(site.web))
        names = [f"camera-{number}" for number in range(CAMERAS)]
        for name in names:
            browser.add_camera(page, name, server.url(name))
        page.locator("#devices[data-state=live]").wait_for()
        page.evaluate(NOTE_CARDS)
        cameras = {name: stack.enter_context(RtspCamera(video, server.url(name))) for name in names}

        def product() -> list[psutil.Process]:
            return [
                process
                for service in (*site.running, site.postgres)
                for process in service.family()
            ]

        peak_mb, began_s, cpu_before_s = 0.0, time.monotonic(), cpu_s(product())
        while time.monotonic() - began_s < laps * LAP_S:
            peak_mb = max(peak_mb, memory_mb(product()))
            page.wait_for_timeout(2000)
        cost = {
            "memory_mb": round(peak_mb),
            "cores_used": round(
                (cpu_s(product()) - cpu_before_s) / (time.monotonic() - began_s), 2
            ),
            "without_clip": site.postgres.rows(WITHOUT_CLIP)[0][0],
            "megabits_per_camera": round(video.stat().st_size * 8 / LAP_S / 1e6, 1),
            "device": page.locator("#devices").inner_text(),
        }
        return page.evaluate("arrivals"), {name: c.began_at for name, c in cameras.items()}, cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--laps", type=int, default=4, help="events of each kind on each camera")
    laps = parser.parse_args().laps
    with TemporaryDirectory() as folder:
        arrivals, began_at, cost = watch(Path(folder), laps)

    delays: dict[tuple[str, str, float], float] = {}
    for camera, kind, at in arrivals:
        lap, since_lap_s = divmod(at - began_at[camera], LAP_S)
        delays.setdefault((camera, kind, lap), since_lap_s - EVENT_S[kind])
    result = {
        "missed": laps * CAMERAS * len(EVENT_S) - len(delays),
        "extra": len(arrivals) - len(delays),
    }
    for name, is_fall in (("violation", False), ("fall", True)):
        seconds = [s for (_, kind, _), s in delays.items() if (kind == "fall") == is_fall] or [
            LAP_S
        ]
        cost |= {
            f"{name}_median_s": round(median(seconds), 2),
            f"{name}_worst_s": round(max(seconds), 2),
        }
    result |= cost
    print(json.dumps(result))
    sys.exit(any(result[name] > target for name, target in TARGETS.items()))


if __name__ == "__main__":
    main()
