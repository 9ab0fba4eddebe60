"""The whole system's figures for Prometheus. Workers put theirs in the database, so one scrape has all."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.db.models import Min
from django.utils import timezone
from prometheus_client import Metric
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    SummaryMetricFamily,
)
from prometheus_client.registry import Collector

from dashboard.cameras.models import Camera, Worker
from dashboard.cameras.states import State
from dashboard.cameras.types import ALERT_BUCKETS_S, Figures
from dashboard.incidents import disk
from dashboard.notifications.models import Notification
from dashboard.operations.services import redis_answers

CAMERA, WORKER = ("site", "camera"), ("host", "worker")

type Values = Mapping[Any, float]  # by a tuple of the labels


def gauge(name: str, text: str, labels: Iterable[str], values: Values) -> Metric:
    """A counter if its name says so."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"sitesafety_{name}", text, labels=list(labels))
    for key, value in values.items():
        family.add_metric(key, value)
    return family


def of_cameras(workers: Iterable[Figures]) -> Iterator[Metric]:
    rows = Camera.objects.filter(enabled=True).with_state().select_related("site")
    cameras = {(camera.site.name, camera.name): camera for camera in rows}
    counts = {pk: frames for figures in workers for pk, frames in figures.frames.items()}
    frames = {key: counts[str(c.pk)] for key, c in cameras.items() if str(c.pk) in counts}
    live = {key: camera.state is State.LIVE for key, camera in cameras.items()}
    ages = {
        key: abs(c.now - (c.analysed_at or c.added_at)).total_seconds()
        for key, c in cameras.items()
    }
    yield gauge("camera_live", "1 while it is being analysed and has no fault", CAMERA, live)
    yield gauge("camera_frame_age_seconds", "Of its latest analysed frame", CAMERA, ages)
    for index, name in enumerate(("decoded", "analysed")):
        values = {key: pair[index] for key, pair in frames.items()}
        yield gauge(f"camera_frames_{name}_total", "The difference was dropped", CAMERA, values)


def of_workers(workers: Mapping[Worker, Figures]) -> Iterator[Metric]:
    keys = {
        worker: (worker.host, worker.pk.hex[-8:]) for worker in (*workers, *Worker.objects.dead())
    }
    yield gauge("worker_up", "0 if it died", WORKER, {key: w in workers for w, key in keys.items()})
    strained = {keys[worker]: worker.is_strained for worker in workers}
    yield gauge("worker_strained", "1 while it checks gear less often", WORKER, strained)
    spooled = {keys[worker]: figures.spooled for worker, figures in workers.items()}
    yield gauge("worker_spooled_records", "That wait for the database", WORKER, spooled)
    steps = SummaryMetricFamily("sitesafety_inference_seconds", "Of a step", labels=WORKER)
    delays = HistogramMetricFamily("sitesafety_alert_delay_seconds", "Frame to row", labels=WORKER)
    for worker, figures in workers.items():
        steps.add_metric(keys[worker], figures.steps, figures.step_seconds)
        if figures.alerts:
            bounds = *map(str, map(float, ALERT_BUCKETS_S)), "+Inf"
            buckets = list(zip(bounds, figures.alerts, strict=True))
            delays.add_metric(keys[worker], buckets, figures.alert_seconds)
    yield from (steps, delays)


def of_services() -> Iterator[Metric]:
    outbox, now = Notification.objects.waiting(), timezone.now()
    stuck = outbox.due() | outbox.failing()
    oldest = stuck.aggregate(at=Min("at"))["at"] or now
    for name, text, value in (
        ("outbox_waiting", "Notifications that are not delivered yet", outbox.count()),
        (
            "outbox_failing",
            "Of those, the ones whose last attempt failed",
            outbox.failing().count(),
        ),
        (
            "outbox_oldest_seconds",
            "Of those that are due or failing",
            (now - oldest).total_seconds(),
        ),
        ("disk_free_bytes", "For the media folder", disk.free_bytes()),
        ("redis_up", "1 if it answers", redis_answers()),
    ):
        if value is not None:
            yield gauge(name, text, (), {(): value})


class Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        workers = {worker: worker.latest_figures for worker in Worker.objects.alive()}
        yield from of_cameras(workers.values())
        yield from of_workers(workers)
        yield from of_services()
