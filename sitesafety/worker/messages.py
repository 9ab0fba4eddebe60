"""What a worker and its inference process tell each other."""

from dataclasses import dataclass
from uuid import UUID

from dashboard.cameras.types import Lease
from dashboard.incidents.types import Ongoing, Sighted
from detector.vocabulary import Item


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    ongoing: tuple[Ongoing, ...]  # the camera's incidents that a new scene may go on with


type Assignments = dict[str, Assignment]  # by the name of the camera's slot


@dataclass(frozen=True)
class Refused:
    """The device or the weights cannot be used, and trying again will not help."""

    reason: str


@dataclass(frozen=True)
class Progress:
    """Sent twice a second from the moment that the networks are loaded."""

    device: str
    low_confidence: tuple[Item, ...]
    analysed_s: dict[str, float]  # by slot: when its latest analysed frame arrived
    sightings: dict[UUID, Sighted]  # of each open finding's person


@dataclass(frozen=True)
class TilePicture:
    camera_id: int
    jpeg: bytes
