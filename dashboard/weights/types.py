"""What the database and a worker exchange about weights. Importable without Django."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import UUID

from detector.vocabulary import Item

MOST_WEIGHTS_BYTES = 64 * 2**20
UPLOADED = "uploaded"  # the file as it came, in its folder until it is checked


@dataclass(frozen=True)
class Question:
    """A reviewed incident, to be judged again."""

    frame: Path
    kind: str
    spot: list[float]
    review: str


@dataclass(frozen=True)
class Trial:
    weights_id: int
    claim: UUID
    basis_id: int
    folder: Path | None  # None for the installed weights
    is_new: bool
    images: Path | None
    told: dict[str, str]  # what their class names mean
    questions: list[Question]


@dataclass(frozen=True)
class Result:
    problem: str  # in English
    network: str = ""
    digest: str = ""
    low_confidence: tuple[Item, ...] = ()
    scores: dict[str, Any] = field(default_factory=dict)
