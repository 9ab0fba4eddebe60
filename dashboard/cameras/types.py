"""What a worker and the database exchange about a camera. Importable without Django."""

from dataclasses import dataclass, field
from uuid import UUID

from detector.vocabulary import Item, Rules


@dataclass(frozen=True)
class WorkerInfo:
    id: UUID
    host: str
    device: str
    low_confidence: tuple[Item, ...]  # the checks that its weights are not precise enough for


@dataclass(frozen=True)
class Lease:
    camera_id: int
    worker_id: UUID
    epoch: int
    name: str
    url: str = field(repr=False)  # with the password; empty if that cannot be decrypted
    rules: Rules
    is_demo: bool
    watched: bool

    @property
    def stream(self) -> tuple[int, int, str]:
        """While this stays the same, so does the connection."""
        return self.camera_id, self.epoch, self.url


@dataclass(frozen=True)
class Health:
    analysed_s: float  # `time.monotonic` of the latest analysed frame
    problem: str
