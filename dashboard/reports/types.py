"""The time that people were observed, on its way from a worker. Importable without Django."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Self
from uuid import UUID

from detector.vocabulary import Item, Verdict


def time_of(item: Item, verdict: Verdict) -> str:
    return f"{item}_{verdict}_ms"


JUDGED = (Verdict.WORN, Verdict.MISSING)
TIMES = ("due_ms", "monitored_ms", "person_ms", *(time_of(i, v) for i in Item for v in JUDGED))


@dataclass(frozen=True)
class Stint:
    """The people in one place of one camera's picture, within one minute."""

    site_id: int
    camera_id: int
    camera_name: str
    origin: str
    worker_id: UUID
    epoch: int
    minute: datetime
    zone: str
    times: dict[str, int]  # some of TIMES


@dataclass(frozen=True)
class Timesheet:
    id: UUID
    stints: tuple[Stint, ...]

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        def stint(**fields: str) -> Stint:
            minute, worker_id = datetime.fromisoformat(fields["minute"]), UUID(fields["worker_id"])
            return Stint(**fields | {"minute": minute, "worker_id": worker_id})  # type: ignore[arg-type]

        sheet = json.loads(text)
        return cls(UUID(sheet["id"]), tuple(stint(**fields) for fields in sheet["stints"]))
