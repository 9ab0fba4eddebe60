"""The Celery app: `celery -A sitesafety worker` and `celery -A sitesafety beat`."""

import os
from typing import Any

from celery import Celery, beat, signals
from django.conf import settings

from sitesafety.worker.bootstep import WatchCameras

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sitesafety.settings")

app = Celery("sitesafety")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["worker"].add(WatchCameras)


class Scheduler(beat.Scheduler):
    """Remembers nothing between runs, and does not wait for a clock that was set back to catch up."""

    def tick(self, *arguments: Any, **options: Any) -> float:
        for entry in self.schedule.values():
            if entry.last_run_at > (now := entry.default_now()):
                entry.last_run_at = now - entry.schedule.run_every
                self.populate_heap()
        return super().tick(*arguments, **options)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


@signals.after_task_publish.connect(sender="sweep")
def record_beats_pulse(**_: Any) -> None:
    settings.BEAT_PULSE.touch()
