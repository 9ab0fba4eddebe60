"""What a worker and the database exchange about a camera. Importable without Django."""

from dataclasses import dataclass, field
from uuid import UUID

from detector.rules import Rules
from detector.sources import Source
from detector.vocabulary import Fault, Item

TILE_SIZES = (384, 768, 1280)  # pixels on the longer side


@dataclass(frozen=True)
class WorkerInfo:
    id: UUID
    host: str
    device: str
    low_confidence: tuple[Item, ...]  # the checks that its weights are not precise enough for
    is_strained: bool = False


@dataclass(frozen=True)
class Survey:
    """What has been learned of where a camera points, since that was last accepted anew."""

    camera_id: int
    aim_number: int
    scene: bytes = field(default=b"", repr=False)
    heights: tuple[float, ...] = ()
    profile: tuple[float | None, ...] = ()


@dataclass(frozen=True)
class Still:
    camera_id: int
    number: int
    jpeg: bytes = field(repr=False)
    width: int
    height: int


@dataclass(frozen=True)
class Lease:
    camera_id: int
    site_id: int
    worker_id: UUID
    epoch: int
    name: str
    version: int
    source: Source | None  # None while the password is refused, or cannot be decrypted
    login: str  # its fingerprint
    rules: Rules  # without zones
    is_demo: bool
    pans: bool
    watched_px: int  # the size of tile that someone wants; 0 while nobody looks
    survey: Survey
    still_wanted: int | None  # its number

    @property
    def origin(self) -> str:
        return "demo" if self.is_demo else "live"

    @property
    def stream(self) -> tuple[int, int, Source | None]:
        """While this stays the same, so does the connection."""
        return self.camera_id, self.epoch, self.source


@dataclass(frozen=True)
class Health:
    """Times are `time.monotonic`."""

    analysed_s: float  # of the latest analysed frame
    problem: str
    login: str = ""  # with which the problem arose
    fault: tuple[Fault, float] | None = None  # and since when


@dataclass(frozen=True)
class ProbeOrder:
    id: UUID
    camera_id: int | None
    source: Source
    login: str
    blur_faces: bool


@dataclass(frozen=True)
class StreamFacts:
    problem: str = ""
    codec: str = ""
    width: int = 0
    height: int = 0
    rate: float = 0
