"""The Celery app: `celery -A sitesafety worker` and `celery -A sitesafety beat`."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

from sitesafety.worker.bootstep import WatchCameras

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sitesafety.settings")

app = Celery("sitesafety")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["worker"].add(WatchCameras)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


@signals.after_task_publish.connect(sender="sweep")
def record_beats_pulse(**_: Any) -> None:
    settings.BEAT_PULSE.touch()
