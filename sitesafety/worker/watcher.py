"""A worker's three loops: processes, leases and delivery. None holds up another."""

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID, uuid7

from django.conf import settings
from django.db import connection

from dashboard.background import attempt
from dashboard.cameras import leases, surveys
from dashboard.cameras.types import Health, Still, Survey, WorkerInfo
from dashboard.incidents import disk, store
from dashboard.incidents.types import ClipRecord, FindingRecord, Sighted
from dashboard.live import push
from dashboard.notifications.courier import Courier
from dashboard.reports import ledger
from dashboard.reports.types import Timesheet
from dashboard.uploads import jobs as uploads
from dashboard.uploads.models import OPEN
from dashboard.weights import trials
from dashboard.weights.models import WeightSet
from dashboard.zones.models import plans_of
from detector.errors import Unusable
from detector.vocabulary import Device
from sitesafety.worker.analyst import Analyst
from sitesafety.worker.messages import Assignment, Networks
from sitesafety.worker.prober import Prober
from sitesafety.worker.reporter import Reporter
from sitesafety.worker.spool import Spool
from sitesafety.worker.supervisor import Supervisor

log = logging.getLogger(__name__)

TICK_S = 1.0
AT_ONCE = 4  # clips or timesheets, so that a backlog of them keeps no alarm waiting


def assignments_for(
    worker: WorkerInfo, health: Mapping[int, Health], sightings: Mapping[UUID, Sighted]
) -> list[Assignment]:
    held = leases.tick(worker, health)
    store.keep_open(sightings)
    ids = [lease.camera_id for lease in held]
    ongoing, plans = store.ongoing(ids), plans_of(ids)
    return [
        Assignment(each, plans[each.camera_id], tuple(ongoing[each.camera_id])) for each in held
    ]


class Watcher:
    def __init__(self, on_fatal: Callable[[], None]) -> None:
        self.id, self.on_fatal = uuid7(), on_fatal
        self.reporter = Reporter(self.id)
        self.assignments: list[Assignment] = []
        self.spools: dict[type, Spool[Any]] = {
            FindingRecord: Spool(settings.SPOOL_DIR, FindingRecord),
            ClipRecord: Spool(settings.SPOOL_DIR / "clips", ClipRecord),
            Timesheet: Spool(settings.SPOOL_DIR / "time", Timesheet),
        }
        self.stopping, self.spooled = threading.Event(), threading.Event()
        self.views: dict[
            tuple[int, type], Survey | Still
        ] = {}  # the newest that are not stored yet
        self.threads: list[threading.Thread] = []

    def start(self) -> None:
        installed = settings.WEIGHTS_DIR or None
        self.networks = Networks(Device(settings.DEVICE), installed, installed)
        attempt(self.follow_activation)
        self.supervisor = Supervisor(self.networks, self.keep, push.picture, self.keep_view)
        self.analysts = [
            *(
                Analyst(uploads, partial(uploads.take, s), "recordings", lambda: self.networks)
                for s in OPEN
            ),
            Analyst(trials, trials.take, "examiner", lambda: self.networks),
        ]
        self.prober = Prober(self.supervisor.conceal)
        self.courier = Courier()
        loops = (self.supervise, self.hold_leases, self.deliver)
        self.threads = [threading.Thread(target=loop, name=loop.__name__) for loop in loops]
        for thread in self.threads:
            thread.start()

    def stop(self) -> None:
        if not self.threads:
            return
        self.stopping.set()
        self.spooled.set()
        while self.threads:
            self.threads.pop().join()
        attempt(self.drain)
        attempt(lambda: leases.resign(self.id))
        self.prober.stop()
        for analyst in self.analysts:
            analyst.stop()
        self.courier.stop()
        connection.close()

    terminate = stop

    def supervise(self) -> None:
        try:
            while not self.stopping.is_set():
                self.supervisor.tick(self.assignments, self.networks)
        except Exception as error:
            log.critical(
                "The worker cannot go on: %s",
                error,
                exc_info=not isinstance(error, Unusable),
            )
            self.on_fatal()
        finally:
            self.supervisor.stop()

    def hold_leases(self) -> None:
        while not self.stopping.wait(TICK_S):
            attempt(self.renew)
        connection.close()

    def follow_activation(self) -> None:
        wanted = WeightSet.objects.active_folder() or self.networks.installed
        self.networks = replace(self.networks, wanted=wanted)

    def renew(self) -> None:
        self.follow_activation()
        # A worker that cannot analyse lets its leases run out, so that another takes over.
        if progress := self.supervisor.progress:
            health = self.supervisor.health
            about = self.reporter.about(progress, health, sum(map(len, self.spools.values())))
            self.assignments = assignments_for(about, health, progress.sightings)
            self.prober.tick()

    def keep(self, record: FindingRecord | ClipRecord | Timesheet) -> None:
        self.spools[type(record)].put(record)
        self.spooled.set()

    def keep_view(self, news: Survey | Still) -> None:
        self.views[news.camera_id, type(news)] = news
        self.spooled.set()

    def deliver(self) -> None:
        while not self.stopping.is_set():
            self.spooled.wait(TICK_S)
            self.spooled.clear()
            attempt(self.drain)
        connection.close()

    def store(self, record: FindingRecord) -> None:
        if store.store(record):
            self.reporter.note_alert(record)

    def drain(self) -> None:
        disk.mind_reserve()
        self.spools[FindingRecord].drain(self.store)
        self.courier.nudge()
        self.spools[ClipRecord].drain(store.store_clip, AT_ONCE)
        self.spools[Timesheet].drain(ledger.store_timesheet, AT_ONCE)
        while self.views:
            surveys.keep(self.views.popitem()[1])
