"""Counts the time that people are in view, and in which their gear could be judged."""

import time
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any
from uuid import uuid7

from dashboard.cameras.types import Lease
from dashboard.reports.types import JUDGED, Stint, Timesheet, time_of
from dashboard.sites.calendar import whole_minute
from detector.scene import Scene
from sitesafety.worker.records import wall_time

HAND_IN_EVERY_S = 20
LONGEST_STEP_S = 2  # what happened in a longer one was not observed


class Timekeeper:
    def __init__(self) -> None:
        self.times: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
        self.handed_in_s = time.monotonic()

    def count(self, lease: Lease, scene: Scene, step_s: float) -> None:
        """For the step that led to the scene's latest frame."""
        if step_s > LONGEST_STEP_S:
            return
        minute: datetime = whole_minute(wall_time(scene.time_s))
        camera = lease.site_id, lease.camera_id, lease.name, lease.origin
        for zone, verdicts in scene.presence():
            judged = (
                time_of(item, verdict) for item, verdict in verdicts.items() if verdict in JUDGED
            )
            times = dict.fromkeys(["person_ms", *judged], round(1000 * step_s))
            self.times[*camera, lease.worker_id, lease.epoch, minute, zone].update(times)

    def hand_in(self, *, now: bool = False) -> list[Timesheet]:
        if not self.times or not (now or time.monotonic() - self.handed_in_s >= HAND_IN_EVERY_S):
            return []
        stints = tuple(Stint(*key, dict(times)) for key, times in self.times.items())  # type: ignore[call-arg]
        self.times.clear()
        self.handed_in_s = time.monotonic()
        return [Timesheet(uuid7(), stints)]
