"""Spreads a worker's cameras over decoder processes, and keeps those running."""

import logging
import time
from collections import Counter, defaultdict
from ctypes import c_double

from detector.sources import Source
from sitesafety.worker.child import SPAWN, Child

log = logging.getLogger(__name__)

CAMERAS_PER_PROCESS = 8
CRASHES_BEFORE_ISOLATION = 2
RESTART_EVERY_S, HUNG_AFTER_S, STARTING_S = 2.0, 10, 60

type Group = int | str  # a shared process's number, or the slot that has a process to itself


class Decoder(Child):
    def __init__(self) -> None:
        self.pulse_s = SPAWN.RawValue(c_double, time.monotonic() + STARTING_S)
        super().__init__("sitesafety.worker.decoder:main", self.pulse_s)

    @property
    def is_hung(self) -> bool:
        return time.monotonic() - self.pulse_s.value > HUNG_AFTER_S


class Decoders:
    def __init__(self) -> None:
        self.children: dict[Group, Decoder] = {}
        self.groups: dict[str, Group] = {}
        self.crashes: Counter[str] = Counter()

    def run(self, sources: dict[str, Source]) -> None:
        """Sees that each source is being decoded into the slot that it is keyed by, and no other."""
        self.groups = {slot: group for slot, group in self.groups.items() if slot in sources}
        self.crashes = Counter({slot: self.crashes[slot] for slot in sources})
        self.bury_the_dead()
        orders: dict[Group, dict[str, Source]] = defaultdict(dict)
        for slot, source in sources.items():
            orders[self.group_of(slot)][slot] = source
        for group in self.children.keys() - orders.keys():
            self.children.pop(group).kill()
        for group, order in orders.items():
            if group not in self.children:
                self.children[group] = Decoder()
            self.children[group].order(order)

    def decoding(self, slot: str) -> Child | None:
        return self.children.get(self.groups.get(slot, slot))

    def group_of(self, slot: str) -> Group:
        if self.crashes[slot] >= CRASHES_BEFORE_ISOLATION:
            self.groups[slot] = slot
        elif slot not in self.groups:
            sizes = Counter(self.groups.values())
            self.groups[slot] = next(
                n for n in range(len(sizes) + 1) if sizes[n] < CAMERAS_PER_PROCESS
            )
        return self.groups[slot]

    def bury_the_dead(self) -> None:
        for group, child in list(self.children.items()):
            has_died = not child.is_alive() and time.monotonic() - child.started_s > RESTART_EVERY_S
            if has_died or child.is_hung:
                what = f"ended with code {child.process.exitcode}" if has_died else "hung"
                log.warning("A decoder %s; restarting it", what)
                self.children.pop(group).kill()
                # Which camera caused it is unknown, so all of its cameras are suspects.
                self.crashes.update(slot for slot in self.groups if self.groups[slot] == group)
