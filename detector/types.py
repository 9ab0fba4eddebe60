"""Plain results that pass between the stages. Positions are in pixels of the source picture."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

import numpy as np
from numpy.typing import NDArray

from detector.rules import Rule
from detector.vocabulary import CLASSES, Item, Kind, Verdict

type Floats = NDArray[np.floating[Any]]
type Picture = NDArray[np.uint8]  # height, width, RGB
type Joints = Floats  # a row of x, y, score for each Joint; score 0 where it was not found


@dataclass(frozen=True)
class Detections:
    xyxy: Floats
    scores: Floats
    classes: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: NDArray[Any]) -> "Detections":
        return Detections(self.xyxy[rows], self.scores[rows], self.classes[rows])

    def of(self, *labels: str) -> "Detections":
        return self[np.isin(self.classes, [CLASSES.index(label) for label in labels])]

    def at_least(self, score: float) -> "Detections":
        return self[self.scores >= score]


@dataclass(frozen=True)
class Evidence:
    """How strongly one look speaks for each verdict, from 0 to 1."""

    worn: float = 0
    missing: float = 0
    # The class and the box of each spot that was judged, in shares of the body's box.
    marks: tuple[tuple[str, Floats], ...] = field(default=(), compare=False)

    def __or__(self, other: "Evidence") -> "Evidence":
        """Of two hands, one bare one is enough."""
        return Evidence(
            max(self.worn, other.worn), max(self.missing, other.missing), self.marks + other.marks
        )


@dataclass(frozen=True)
class Person:
    track_id: int
    xyxy: Floats
    joints: Joints
    verdicts: dict[Item, Verdict]
    alarms: tuple[Kind, ...]
    evidence: dict[Item, Evidence]


@dataclass(frozen=True, eq=False)
class Trace:
    """Where someone was last seen, and the colours that they wore."""

    time_s: float
    xyxy: Floats
    colours: Floats


@dataclass(frozen=True, eq=False)
class Finding:
    """Reported under one id when it is raised, when a fall escalates, and when it is over."""

    rule: Rule
    track_id: int
    start_s: float
    raised_s: float
    trace: Trace
    escalated_s: float | None = None
    end_s: float | None = None
    id: UUID = field(default_factory=uuid4)

    @property
    def kind(self) -> Kind:
        return self.rule.kind

    @property
    def is_new(self) -> bool:
        return self.end_s is None and self.escalated_s is None
