"""What a worker tells the database of itself."""

import logging
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from math import inf
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from dashboard.cameras.types import ALERT_BUCKETS_S, Figures, Health, WorkerInfo
from dashboard.incidents import disk
from dashboard.incidents.types import FindingRecord
from sitesafety.worker.messages import Progress

log = logging.getLogger(__name__)

# Cameras with two people each. One thread analyses, so a worker has no use for many cores.
CAMERAS_PER_CORE, MOST_USEFUL_CORES, CAMERAS_ON_GPU = 2.5, 8, 20


def usual_capacity(device: str) -> float:
    cores = min(MOST_USEFUL_CORES, os.process_cpu_count() or 1)
    return CAMERAS_PER_CORE * cores if device.startswith("CPU") else CAMERAS_ON_GPU


class Reporter:
    def __init__(self, worker_id: UUID) -> None:
        self.id, self.version = worker_id, version("sitesafety")
        self.alerts, self.alert_seconds = [0] * (len(ALERT_BUCKETS_S) + 1), 0.0

    def note_alert(self, record: FindingRecord) -> None:
        """Its delay is from the frame on which it was raised until now, when it is stored."""
        delay_s = max(0, (timezone.now() - record.raised_at).total_seconds())
        buckets = zip(self.alerts, (*ALERT_BUCKETS_S, inf), strict=True)
        self.alerts = [count + (delay_s <= most_s) for count, most_s in buckets]
        self.alert_seconds += delay_s
        facts = {"camera": record.camera_id, "incident": record.id, "kind": record.kind}
        extra = facts | {"delay_s": round(delay_s, 3)}
        log.info("%s on camera %d", record.kind.label, record.camera_id, extra=extra)

    def about(self, progress: Progress, health: Mapping[int, Health], spooled: int) -> WorkerInfo:
        frames, free_bytes = {str(pk): each.frames for pk, each in health.items()}, 0
        with suppress(OSError):
            free_bytes = disk.free_bytes()
        alerts = self.alerts, self.alert_seconds
        return WorkerInfo(
            self.id,
            socket.gethostname(),
            progress.device,
            progress.low_confidence,
            progress.is_strained,
            progress.weights,
            progress.problem,
            settings.CAPACITY or usual_capacity(progress.device),
            Figures(self.version, *progress.steps, frames, *alerts, spooled, free_bytes),
        )
