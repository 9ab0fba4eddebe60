"""Makes every Celery worker watch cameras.

An endless task would be redelivered while healthy, take minutes to move after a crash, and block
shutdown. A bootstep that holds leases has none of these faults.
"""

from typing import Any

from celery import bootsteps
from celery.platforms import EX_FAILURE
from celery.worker import state

lazy from sitesafety.worker.watcher import Watcher


def stop_the_worker() -> None:
    state.should_stop = EX_FAILURE


class WatchCameras(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Pool",)

    def create(self, parent: Any) -> Watcher:
        return Watcher(on_fatal=stop_the_worker)
