"""Looks at a camera's picture once a second, and names a fault that lasts."""

from collections.abc import Iterable
from math import inf

from detector.frames import Frame
from detector.health.aim import Aim
from detector.health.novelty import Novelty
from detector.health.quality import fault_in
from detector.rules import Outline
from detector.types import Floats
from detector.vocabulary import Fault

EVERY_S = 1.0
# A picture is judged by its light first: a covered lens is also still, soft and unlike its scene.
LASTING_S = {Fault.DARK: 5, Fault.SMEARED: 5, Fault.FROZEN: 15, Fault.MOVED: 5}


class Checkup:
    def __init__(self, aim: Aim | None) -> None:
        """With no aim, the camera may point anywhere."""
        self.aim, self.looked_s = aim, -inf
        self.since_s: dict[Fault, float] = {}
        self.novelty = Novelty()

    @property
    def fault(self) -> tuple[Fault, float] | None:
        """And since when."""
        for fault, lasting_s in LASTING_S.items():
            if self.looked_s - self.since_s.get(fault, inf) >= lasting_s:
                return fault, self.since_s[fault]
        return None

    def take(self, frame: Frame, people: Iterable[Floats], masks: Iterable[Outline] = ()) -> None:
        if self.novelty.is_new(frame.brightness):
            self.since_s.pop(Fault.FROZEN, None)
        else:
            self.since_s.setdefault(Fault.FROZEN, frame.time_s)
        if frame.time_s - self.looked_s >= EVERY_S:
            self.look(frame, people, masks)

    def look(self, frame: Frame, people: Iterable[Floats], masks: Iterable[Outline]) -> None:
        grey, self.looked_s = frame.grey, frame.time_s
        self.novelty.forget_if_moving(grey)
        faults = self.since_s.keys() & {Fault.FROZEN}
        if fault := fault_in(grey):
            faults.add(fault)
        elif self.aim:
            self.aim.look(grey, (xyxy / (frame.shape[::-1] * 2) for xyxy in people), masks)
        if self.aim and self.aim.has_moved:
            faults.add(Fault.MOVED)
        self.since_s = {fault: self.since_s.get(fault, frame.time_s) for fault in faults}
