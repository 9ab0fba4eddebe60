"""The real networks, scene and database together, on a clock that runs faster than the real one."""

import time
from contextlib import closing
from uuid import uuid7

import cv2
import numpy as np
import pytest

from dashboard.cameras import leases
from dashboard.cameras.types import WorkerInfo
from dashboard.incidents import store
from dashboard.incidents.models import Incident
from dashboard.incidents.types import FindingRecord
from dashboard.zones.plan import Plan
from detector.frames import Frame
from detector.pipeline import Pipeline
from detector.video import demo
from detector.video.slot import Slot
from sitesafety.worker.feed import Feed
from sitesafety.worker.messages import Assignment
from sitesafety.worker.timekeeper import Timekeeper
from tests.support.records import add_camera

RATE = 2


@pytest.fixture
def slot():
    slot = Slot()
    yield slot
    slot.destroy()


def bare_headed_worker(time_s):
    """Paces about, is hidden for 2 to 5 s in every half minute, and sees the light fade and return."""
    lap, in_lap_s = divmod(time_s, 30)
    if 20 <= in_lap_s < 22 + lap % 4:
        picture = demo.empty_yard()
    else:
        picture = np.roll(demo.yard(0), round(170 * np.sin(time_s / 7)) - 130, axis=1)
    return cv2.convertScaleAbs(picture, alpha=0.6 if 141 < time_s < 411 else 1)


def run_worker(runtime, slot, zero_s, start_s, end_s):
    worker = WorkerInfo(uuid7(), "host", "CPU", ())
    (lease,), pipeline = leases.tick(worker, {}), Pipeline(runtime)
    ongoing = tuple(store.ongoing([lease.camera_id])[lease.camera_id])
    feed = Feed(slot.name, Assignment(lease, Plan(), ongoing), pipeline)
    with closing(feed.slot):
        for time_s in np.arange(start_s, end_s, 1 / RATE).tolist():
            frame = Frame(bare_headed_worker(time_s), zero_s + time_s)
            for message in feed.take(pipeline.step([(feed.scene, frame)])[0], Timekeeper()):
                if isinstance(message, FindingRecord):
                    store.store(message)
            store.keep_open(feed.sightings())
    leases.resign(worker.id)


@pytest.mark.slow
@pytest.mark.scoring
def test_ten_bare_headed_minutes_with_20_occlusions_and_a_restart_are_one_incident(
    runtime, slot, db
):
    add_camera("Yard", required_gear=["helmet"])
    zero_s = time.monotonic() - 600
    run_worker(runtime, slot, zero_s, 0, 305)
    store.end_abandoned()
    run_worker(runtime, slot, zero_s, 335, 600)
    incident = Incident.objects.get()
    assert (incident.kind, incident.ended_at) == ("no_helmet", None)
    assert (incident.last_seen_at - incident.started_at).total_seconds() == pytest.approx(
        600, abs=3
    )
