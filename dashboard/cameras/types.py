"""What a worker and the database exchange about a camera. Importable without Django."""

from dataclasses import dataclass, field
from uuid import UUID

from detector.vocabulary import Item


@dataclass(frozen=True)
class Lease:
    camera_id: int
    worker_id: UUID
    epoch: int
    name: str
    url: str = field(repr=False)  # with the password; empty if that cannot be decrypted
    required: tuple[Item, ...]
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
