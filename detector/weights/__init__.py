"""Weights, and the record that travels inside each file. CARD.md describes the shipped ones."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest, sha256
from pathlib import Path

from safetensors import SafetensorError, safe_open

from detector.errors import Unusable

FOLDER = Path(__file__).parent
NETWORKS = ("detector", "pose", "verifier")


@dataclass(frozen=True)
class Weights:
    path: Path

    @cached_property
    def record(self) -> dict[str, str]:
        try:
            with safe_open(self.path, "numpy") as tensors:
                return tensors.metadata() or {}
        except SafetensorError:
            raise Unusable(f"{self.path} is not a safetensors file.") from None

    @property
    def size(self) -> int:
        """The longer side, in pixels, of the input that these weights are trained for."""
        if not self.record.get("size", "").isdecimal():
            raise Unusable(f"{self.path} does not state its input size.")
        return int(self.record["size"])

    @property
    def architecture(self) -> str:
        """Of a detector: YOLOv5s with BoT, or as Ultralytics has it."""
        return "stock" if self.record.get("architecture") == "stock" else "bot"

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Models:
    """A folder of weights. For a network that it lacks, the shipped weights are used."""

    folder: Path = FOLDER

    @cached_property
    def weights(self) -> dict[str, Weights]:
        own = {name: self.folder / f"{name}.safetensors" for name in NETWORKS}
        if not any(path.is_file() for path in own.values()):
            raise Unusable(
                f"{self.folder} is not a folder with any of {', '.join(p.name for p in own.values())}."
            )
        return {
            name: Weights(path if path.is_file() else FOLDER / path.name)
            for name, path in own.items()
        }

    @property
    def digest(self) -> str:
        return sha256(
            "".join(weights.digest for weights in self.weights.values()).encode()
        ).hexdigest()[:16]


SHIPPED = Models()


def models_in(folder: Path | str | None) -> Models:
    return Models(Path(folder)) if folder else SHIPPED
