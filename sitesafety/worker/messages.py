"""What a worker and its inference process tell each other."""

from dataclasses import dataclass
from uuid import UUID

from dashboard.cameras.types import Lease

type Assignments = dict[str, Lease]  # by the name of the camera's slot


@dataclass(frozen=True)
class Refused:
    """The device cannot be used, and trying again will not help."""

    reason: str


@dataclass(frozen=True)
class Progress:
    """Sent twice a second from the moment that the networks are loaded."""

    device: str
    analysed_s: dict[str, float]  # by slot: when its latest analysed frame arrived
    ongoing: list[UUID]


@dataclass(frozen=True)
class TilePicture:
    camera_id: int
    jpeg: bytes
