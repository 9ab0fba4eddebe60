"""Runs the decoder and inference processes for a set of leases. Never waits for the database."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from math import inf
from uuid import UUID

from dashboard.cameras.types import Health, Lease, Still, Survey
from dashboard.incidents.types import ClipRecord, FindingRecord
from dashboard.reports.types import Timesheet
from detector.errors import Unusable
from detector.video.slot import Slot
from detector.vocabulary import Fault
from sitesafety.worker.child import Child
from sitesafety.worker.clipper import Clipper
from sitesafety.worker.decoders import RESTART_EVERY_S, Decoders
from sitesafety.worker.load import Load
from sitesafety.worker.messages import (
    Analysed,
    Assignment,
    ClipOrder,
    Conceal,
    Concealed,
    Networks,
    Progress,
    Refused,
    TilePicture,
)

log = logging.getLogger(__name__)

LISTEN_S = 0.1
HUNG_AFTER_S, LOADING_LIMIT_S, STOPPING_LIMIT_S = 20, 600, 3
CONCEALING_LIMIT_S = 10


class Supervisor:
    def __init__(
        self,
        networks: Networks,
        on_record: Callable[[FindingRecord | ClipRecord | Timesheet], None],
        on_picture: Callable[[int, bytes, float], None],
        on_view: Callable[[Survey | Still], None],
    ) -> None:
        self.networks, self.on_record, self.on_picture = networks, on_record, on_picture
        self.on_view = on_view
        self.concealing: dict[UUID, Future[bytes]] = {}
        self.loads: dict[str, Load] = {}
        self.slots: dict[tuple[object, ...], Slot] = {}
        self.decoders, self.clipper = Decoders(), Clipper(on_record)
        self.inference = self.start_inference()
        # Other threads read these two, so they are replaced whole and never changed.
        self.progress: Progress | None = None  # None while nothing can be analysed
        self.health: frozendict[int, Health] = frozendict()

    def start_inference(self) -> Child:
        return Child("sitesafety.worker.inference:main", self.networks)

    def switch(self, networks: Networks) -> None:
        if networks != self.networks:
            self.networks = networks
            self.inference.send(networks)

    def tick(self, assignments: list[Assignment], networks: Networks) -> None:
        self.switch(networks)
        leases = [assignment.lease for assignment in assignments]
        self.listen(LISTEN_S)
        self.revive_inference()
        for stream in self.slots.keys() - {lease.stream for lease in leases}:
            self.slots.pop(stream).destroy()
        self.slots |= {lease.stream: Slot() for lease in leases if lease.stream not in self.slots}
        slots = [(self.slots[lease.stream], lease) for lease in leases]
        self.decoders.run({slot.name: lease.source for slot, lease in slots if lease.source})
        if self.progress:
            self.inference.order({self.slots[a.lease.stream].name: a for a in assignments})
        self.loads = {
            slot.name: self.loads.get(slot.name) or Load() for slot, _ in slots if self.progress
        }
        self.health = frozendict(
            (lease.camera_id, self.health_of(slot, lease)) for slot, lease in slots
        )

    def health_of(self, slot: Slot, lease: Lease) -> Health:
        if not self.progress:
            return Health(-inf, slot.problem, lease.login)
        done = self.progress.analysed.get(slot.name) or Analysed(-inf, 0, None)
        since_s = self.loads[slot.name].overloaded_since(
            time.monotonic(), slot.written, done.timely
        )
        fault = done.fault or (None if since_s is None else (Fault.OVERLOADED, since_s))
        return Health(done.time_s, slot.problem, lease.login, fault, (slot.written, done.timely))

    def conceal(self, wanted: Conceal) -> bytes:
        """For other threads. Empty if inference does not answer."""
        answer = self.concealing[wanted.id] = Future()
        try:
            self.inference.send(wanted)
            return answer.result(CONCEALING_LIMIT_S)
        except TimeoutError, RuntimeError:
            return b""
        finally:
            del self.concealing[wanted.id]

    def listen(self, seconds: float) -> None:
        until_s = time.monotonic() + seconds
        while (left_s := until_s - time.monotonic()) > 0:
            match message := self.inference.receive(left_s):
                case FindingRecord() | Timesheet():
                    self.on_record(message)
                case TilePicture(camera_id, jpeg, time_s):
                    self.on_picture(camera_id, jpeg, time.monotonic() - time_s)
                case ClipOrder() if decoder := self.decoders.decoding(message.slot_name):
                    self.clipper.take(message, decoder)
                case Survey() | Still():
                    self.on_view(message)
                case Concealed(id_, jpeg) if answer := self.concealing.get(id_):
                    answer.set_result(jpeg)
                case Progress(device):
                    if not self.progress:
                        log.info("Analysing on %s", device)
                    elif message.weights != self.progress.weights:
                        log.info("Analysing with the weights %s", message.weights)
                    elif message.is_strained and not self.progress.is_strained:
                        log.warning("Too much to do: gear is checked less often")
                    self.progress = message
                case Refused(reason):
                    raise Unusable(reason)
                case None:
                    return

    def revive_inference(self) -> None:
        child, now_s = self.inference, time.monotonic()
        hung = now_s - child.heard_s > (HUNG_AFTER_S if self.progress else LOADING_LIMIT_S)
        if child.is_alive() and not hung:
            return
        self.listen(LISTEN_S)  # its last words may be findings
        self.progress = None
        if now_s - child.started_s < RESTART_EVERY_S:
            time.sleep(LISTEN_S)
            return
        child.kill()
        log.error(
            "Inference %s; restarting it",
            "hung" if hung else f"ended with code {child.process.exitcode}",
        )
        self.inference = self.start_inference()

    def stop(self) -> None:
        if self.progress:  # lets it decide pending falls
            self.inference.order(None)
            self.listen(STOPPING_LIMIT_S)
        self.progress = None
        self.inference.kill()
        self.decoders.run({})
        self.clipper.stop()
        while self.slots:
            self.slots.popitem()[1].destroy()
