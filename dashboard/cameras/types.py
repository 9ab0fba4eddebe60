"""What a worker and the database exchange about a camera. Importable without Django."""

from dataclasses import dataclass, field
from uuid import UUID

from detector.rules import Rules
from detector.sources import Source
from detector.vocabulary import Fault, Item

TILE_SIZES = (384, 768, 1280)  # pixels on the longer side


ALERT_BUCKETS_S = 0.25, 0.5, 1, 2, 5, 15, 60, 300


@dataclass(frozen=True)
class Figures:
    """For the status page and the metrics. Counts and sums run from the worker's start."""

    version: str = ""
    steps: int = 0
    step_seconds: float = 0
    recent_step_s: float = 0
    frames: dict[str, tuple[int, int]] = field(default_factory=dict)  # decoded, analysed; by camera
    alerts: list[int] = field(default_factory=list)  # within each bucket, and then all
    alert_seconds: float = 0
    spooled: int = 0
    free_bytes: int = 0


@dataclass(frozen=True)
class WorkerInfo:
    id: UUID
    host: str
    device: str
    low_confidence: tuple[Item, ...]  # the checks that its weights are not precise enough for
    is_strained: bool = False
    weights: str = ""
    weights_problem: str = ""
    capacity: float = 1
    figures: Figures = field(default_factory=Figures)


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
    frames: tuple[int, int] = 0, 0  # decoded, and analysed in time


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
