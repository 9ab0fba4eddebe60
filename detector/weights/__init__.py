"""The shipped weights and the record that travels inside each file. CARD.md describes them."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest
from pathlib import Path

from safetensors import safe_open

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Weights:
    path: Path

    @cached_property
    def record(self) -> dict[str, str]:
        with safe_open(self.path, "numpy") as tensors:
            return tensors.metadata()

    @property
    def size(self) -> int:
        """The longer side, in pixels, of the input that these weights are trained for."""
        return int(self.record["size"])

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()[:16]


@dataclass(frozen=True)
class Models:
    detector: Weights
    pose: Weights


SHIPPED = Models(Weights(FOLDER / "detector.safetensors"), Weights(FOLDER / "pose.safetensors"))
