"""Takes long jobs from the database to a process of their own, and stores what it finds."""

import threading
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

from django.db import connection

from dashboard import claims
from dashboard.background import attempt
from dashboard.incidents.types import ClipRecord, FindingRecord
from sitesafety.worker.child import Child
from sitesafety.worker.messages import Networks

POLL_S, WARM_POLL_S, RENEW_S = 0.5, 0.05, 1.0
WARM_FOR_S, HUNG_AFTER_S = 60, 900


class Analyst:
    """One checks new files and analyses photos, one takes videos, and one scores weights."""

    def __init__(
        self,
        jobs: ModuleType,
        take: Callable[[], Any],
        module: str,
        networks: Callable[[], Networks],
    ) -> None:
        """`jobs` has `claimed` and `finish`, and `keep` if its process sends records."""
        self.jobs, self.take, self.networks = jobs, take, networks
        self.target = f"sitesafety.worker.{module}:main"
        self.child: Child | None = None
        self.childs_networks = networks()
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.run, name=jobs.__name__)
        self.thread.start()

    def run(self) -> None:
        while not self.stopping.wait(WARM_POLL_S if self.child else POLL_S):
            attempt(self.work)
            if self.child and time.monotonic() - self.child.heard_s > WARM_FOR_S:
                self.dismiss()
        self.dismiss()
        connection.close()

    def dismiss(self) -> None:
        if self.child:
            self.child.kill()
            self.child = None

    def work(self) -> None:
        while not self.stopping.is_set() and (job := self.take()):
            if (networks := self.networks()) != self.childs_networks:
                self.dismiss()
            self.child, self.childs_networks = self.child or Child(self.target, networks), networks
            outcome = None
            try:
                outcome = self.follow(job, self.child)
            finally:
                if not outcome:
                    self.dismiss()
            if outcome:
                self.jobs.finish(job, outcome)
            else:
                claims.give_back(self.jobs.claimed(job), blameless=self.stopping.is_set())

    def follow(self, job: Any, child: Child) -> Any:
        """Its outcome. None if it was cancelled or cut short."""
        child.send(job)
        percent, child.heard_s = 0, (renewed_s := time.monotonic())
        while not self.stopping.is_set():
            match message := child.receive(POLL_S):
                case FindingRecord() | ClipRecord():
                    self.jobs.keep(job, message)
                case int():
                    percent = message
                case None if (
                    not child.is_alive() or time.monotonic() - child.heard_s > HUNG_AFTER_S
                ):
                    return None
                case outcome if outcome:
                    return outcome
            if time.monotonic() - renewed_s >= RENEW_S:
                if not claims.renew(self.jobs.claimed(job), percent):
                    return None
                renewed_s = time.monotonic()
        return None

    def stop(self) -> None:
        self.stopping.set()
        self.thread.join()
