"""The Celery app: `celery -A sitesafety worker` and `celery -A sitesafety beat`."""

import os
from datetime import datetime
from typing import Any

from celery import Celery, schedules, signals
from django.conf import settings

from sitesafety.worker.bootstep import WatchCameras

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sitesafety.settings")

app = Celery("sitesafety")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["worker"].add(WatchCameras)


class Every(schedules.schedule):
    """Celery's own would wait for a clock that was set back to catch up."""

    def is_due(self, last_run_at: datetime) -> Any:
        is_ahead = self.maybe_make_aware(last_run_at) > self.now()
        return schedules.schedstate(True, self.seconds) if is_ahead else super().is_due(last_run_at)


app.conf.beat_schedule = {
    task: {"task": task, "schedule": Every(every_s), "options": {"expires": every_s}}
    for task, every_s in {"sweep": 10, "tidy": 60}.items()
}


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


@signals.after_task_publish.connect(sender="sweep")
def record_beats_pulse(**_: Any) -> None:
    settings.BEAT_PULSE.touch()
