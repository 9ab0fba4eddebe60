"""Takes uploads from the database to a process of their own, and stores what it finds."""

import threading
import time

from django.db import connection

from dashboard.background import attempt
from dashboard.incidents.types import ClipRecord, FindingRecord
from dashboard.uploads import jobs
from dashboard.uploads.models import State
from dashboard.uploads.types import Job, Outcome
from detector.vocabulary import Device
from sitesafety.worker.child import Child

POLL_S, WARM_POLL_S, RENEW_S = 0.5, 0.05, 1.0
WARM_FOR_S, HUNG_AFTER_S = 60, 900


class Analyst:
    """One checks new files and analyses photos; another takes videos, which would hold those up."""

    def __init__(self, state: State, networks: tuple[Device, str | None]) -> None:
        self.state, self.networks = state, networks
        self.child: Child | None = None
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.run, name=f"uploads-{state}")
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
        while not self.stopping.is_set() and (job := jobs.take(self.state)):
            self.child = self.child or Child("sitesafety.worker.recordings:main", *self.networks)
            outcome = None
            try:
                outcome = self.follow(job, self.child)
            finally:
                if not outcome:
                    self.dismiss()
            if outcome:
                jobs.finish(job, outcome)
            else:
                jobs.give_back(job, blameless=self.stopping.is_set())

    def follow(self, job: Job, child: Child) -> Outcome | None:
        """None if it was cancelled or cut short."""
        child.send(job)
        percent, child.heard_s = 0, (renewed_s := time.monotonic())
        while not self.stopping.is_set():
            match message := child.receive(POLL_S):
                case Outcome():
                    return message
                case FindingRecord() | ClipRecord():
                    jobs.keep(job, message)
                case int():
                    percent = message
                case None if (
                    not child.is_alive() or time.monotonic() - child.heard_s > HUNG_AFTER_S
                ):
                    return None
            if time.monotonic() - renewed_s >= RENEW_S:
                if not jobs.renew(job, percent):
                    return None
                renewed_s = time.monotonic()
        return None

    def stop(self) -> None:
        self.stopping.set()
        self.thread.join()
