"""Findings and clips on their way from a worker to the database. Importable without Django."""

import json
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Self
from uuid import UUID

from detector.vocabulary import Kind

PICTURES = "snapshot", "frame"


@dataclass(frozen=True)
class Sighted:
    """When and where an incident's person was last seen, and the two colours that they wore."""

    at: datetime
    xyxy: list[float]
    colours: list[list[float]]


@dataclass(frozen=True)
class Ongoing:
    """An incident that a worker may go on with, if it finds the person still there."""

    id: UUID
    kind: Kind
    started_at: datetime
    raised_at: datetime
    escalated_at: datetime | None
    last: Sighted
    is_trial: bool = False


class Label(NamedTuple):
    """What the networks saw on a training frame."""

    name: str
    xyxy: list[float]  # from 0 to 1 across and down
    is_accused: bool  # it is what the incident is about


@dataclass(frozen=True)
class FindingRecord:
    """Complete in itself, so that a finding's start and its end may arrive in any order."""

    id: UUID
    kind: Kind
    camera_id: int
    camera_name: str
    site_id: int
    origin: str
    worker_id: UUID
    epoch: int
    started_at: datetime
    raised_at: datetime
    zone: str = ""
    upload_id: int | None = None
    rule: dict[str, Any] = field(default_factory=dict)
    model_version: str = ""
    low_confidence: bool = False
    escalated_at: datetime | None = None
    ended_at: datetime | None = None
    spot: list[float] | None = None  # the person's box, from 0 to 1 across and down
    snapshot: bytes = field(default=b"", repr=False)
    frame: bytes = field(default=b"", repr=False)  # the same without marks, for training
    frame_is_blurred: bool = True
    labels: list[Label] = field(default_factory=list)

    def to_json(self) -> str:
        pictures = {name: b64encode(getattr(self, name)).decode() for name in PICTURES}
        return json.dumps(asdict(self) | pictures, default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        for name in ("id", "worker_id"):
            fields[name] = UUID(fields[name])
        for name in ("started_at", "raised_at", "escalated_at", "ended_at"):
            fields[name] = fields[name] and datetime.fromisoformat(fields[name])
        for name in PICTURES:
            fields[name] = b64decode(fields.get(name, ""))
        labels = [Label(*row) for row in fields.get("labels", ())]
        return cls(**fields | {"kind": Kind(fields["kind"]), "labels": labels})


@dataclass(frozen=True)
class ClipRecord:
    id: UUID
    incident_ids: tuple[UUID, ...]
    starts_at: datetime
    video: bytes = field(repr=False)

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"video": b64encode(self.video).decode()}, default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(
            UUID(fields["id"]),
            tuple(map(UUID, fields["incident_ids"])),
            datetime.fromisoformat(fields["starts_at"]),
            b64decode(fields["video"]),
        )
