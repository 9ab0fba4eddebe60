"""What a worker and its child processes tell each other."""

from dataclasses import dataclass
from uuid import UUID

from dashboard.cameras.types import Lease
from dashboard.incidents.types import Ongoing, Sighted
from dashboard.zones.plan import Plan
from detector.overlay import Overlay
from detector.rules import Rules
from detector.types import Picture
from detector.vocabulary import Device, Fault, Item


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    plan: Plan
    ongoing: tuple[Ongoing, ...]  # the camera's incidents that a new scene may go on with


type Assignments = dict[str, Assignment]  # by the name of the camera's slot


@dataclass(frozen=True)
class Networks:
    """Each folder is None for the shipped weights."""

    device: Device
    installed: str | None
    wanted: str | None  # by the models page


@dataclass(frozen=True)
class Refused:
    """The device or the weights cannot be used, and trying again will not help."""

    reason: str


@dataclass(frozen=True)
class Analysed:
    time_s: float  # when the latest analysed frame arrived
    timely: int  # how many frames have been analysed without falling behind
    fault: tuple[Fault, float] | None


@dataclass(frozen=True)
class Progress:
    """Sent twice a second from the moment that the networks are loaded."""

    device: str
    weights: str  # their digest
    problem: str  # why they are not the wanted ones
    low_confidence: tuple[Item, ...]
    is_strained: bool  # it checks gear less often than it should
    steps: tuple[int, float, float]  # how many, their seconds, and those of a recent one
    analysed: dict[str, Analysed]  # by slot
    sightings: dict[UUID, Sighted]  # of each open finding's person


@dataclass(frozen=True)
class TilePicture:
    camera_id: int
    jpeg: bytes
    time_s: float  # when its frame arrived


@dataclass(frozen=True)
class ClipOrder:
    id: UUID
    slot_name: str
    incident_ids: tuple[UUID, ...]
    is_urgent: bool
    overlays: list[Overlay]  # one for each frame


@dataclass(frozen=True)
class Cut:
    """Asks a decoder for packets. It answers with the id and the footage."""

    id: UUID
    slot_name: str
    from_s: float
    until_s: float


@dataclass(frozen=True)
class Conceal:
    """Asks for a test's picture to be masked and blurred."""

    id: UUID
    picture: Picture
    rules: Rules


@dataclass(frozen=True)
class Concealed:
    id: UUID
    jpeg: bytes
