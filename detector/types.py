"""Plain results that pass between the stages. Positions are in pixels of the source picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detector.vocabulary import CLASSES, Item, Kind, Verdict

type Floats = NDArray[np.floating[Any]]
type Picture = NDArray[np.uint8]  # height, width, RGB
type Joints = Floats  # a row of x, y, score for each Joint; score 0 where it was not found


@dataclass(frozen=True)
class Frame:
    picture: Picture
    time_s: float


@dataclass(frozen=True)
class Detections:
    xyxy: Floats
    scores: Floats
    classes: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: NDArray[Any]) -> "Detections":
        return Detections(self.xyxy[rows], self.scores[rows], self.classes[rows])

    def of(self, label: str) -> "Detections":
        return self[self.classes == CLASSES.index(label)]

    def at_least(self, score: float) -> "Detections":
        return self[self.scores >= score]


@dataclass(frozen=True)
class Person:
    track_id: int
    xyxy: Floats
    joints: Joints
    verdicts: dict[Item, Verdict]
    alarms: tuple[Kind, ...] = ()


@dataclass(frozen=True)
class Finding:
    """Reported twice: when it is raised, and again with `end_s` when it is over."""

    kind: Kind
    track_id: int
    start_s: float
    raised_s: float
    end_s: float | None = None

    @property
    def key(self) -> tuple[Kind, int, float]:
        """The same in both reports."""
        return self.kind, self.track_id, self.raised_s
