"""Looks at a camera's picture once a second, and names a fault that lasts."""

from collections.abc import Iterable
from math import inf

import cv2

from detector.crops import fitted
from detector.health.aim import Aim
from detector.health.novelty import Novelty
from detector.health.quality import fault_in
from detector.rules import Outline
from detector.types import Floats, Frame
from detector.vocabulary import Fault

EVERY_S = 1.0
SIDE_PX = 480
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
        if self.novelty.is_new(frame.picture):
            self.since_s.pop(Fault.FROZEN, None)
        else:
            self.since_s.setdefault(Fault.FROZEN, frame.time_s)
        if frame.time_s - self.looked_s >= EVERY_S:
            self.look(frame, people, masks)

    def look(self, frame: Frame, people: Iterable[Floats], masks: Iterable[Outline]) -> None:
        picture, self.looked_s = frame.picture, frame.time_s
        grey = cv2.cvtColor(fitted(picture, min(SIDE_PX, max(picture.shape))), cv2.COLOR_RGB2GRAY)
        self.novelty.forget_if_moving(grey)
        faults = self.since_s.keys() & {Fault.FROZEN}
        if fault := fault_in(grey):
            faults.add(fault)
        elif self.aim:
            self.aim.look(grey, (xyxy / (picture.shape[1::-1] * 2) for xyxy in people), masks)
        if self.aim and self.aim.has_moved:
            faults.add(Fault.MOVED)
        self.since_s = {fault: self.since_s.get(fault, frame.time_s) for fault in faults}
