"""The Celery worker and beat as threads of the web process, for a machine with no Redis."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from celery.beat import EmbeddedService
from celery.worker import state

from sitesafety.celery import app


@contextmanager
def embedded_celery(on_exit: Callable[[], None]) -> Iterator[None]:
    """`on_exit` is called when the worker ends, for whatever reason."""
    worker = app.WorkController(without_heartbeat=True, without_mingle=True, without_gossip=True)

    def work() -> None:
        try:
            worker.start()
        finally:
            on_exit()

    thread = threading.Thread(target=work, name="worker")
    beat = EmbeddedService(app, thread=True)
    thread.start()
    beat.start()
    try:
        yield
    finally:
        state.should_stop = 0
        beat.stop()
        thread.join()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)
