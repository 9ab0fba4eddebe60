"""What every format's reader gives: the labels as they were written, before any image is opened."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from detector.errors import Unreadable
from detector.types import Floats

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic"}
VAL_NAMES = "val", "valid", "validation"
MOST_LISTED = 20


@dataclass(frozen=True)
class Mark:
    name: str
    xyxy: Floats
    joints: Floats | None = None
    is_crowd: bool = False  # it covers several that are not labelled one by one

    def __post_init__(self) -> None:
        if self.xyxy.shape != (4,) or not np.isfinite(self.xyxy).all():
            raise ValueError("a box must be four numbers")
        if (self.xyxy[2:] < self.xyxy[:2]).any():
            raise ValueError("a box's width or height is negative")


@dataclass(frozen=True)
class Entry:
    image: Path
    marks: list[Mark]
    # The width and height that the positions are for. None if they are the image's own pixels.
    size: tuple[float, float] | None


@dataclass
class Listing:
    format: str
    train: list[Entry] = field(default_factory=list)
    val: list[Entry] = field(default_factory=list)


@dataclass
class Tree:
    """A data set's files, and what is wrong with them."""

    root: Path
    is_closed: bool = False  # nothing outside it may be read, as for an archive that someone sent
    faults: list[str] = field(default_factory=list)

    def first(self, candidates: Iterable[Path]) -> Path | None:
        paths = (Path(os.path.normpath(path)) for path in candidates)
        allowed = (p for p in paths if not self.is_closed or p.is_relative_to(self.root))
        return next(filter(os.path.exists, allowed), None)

    def name(self, path: Path) -> str:
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def blame(self, path: Path, fault: object, place: str = "") -> None:
        self.faults.append(f"{self.name(path)}{place and ', '}{place}: {fault}")

    @contextmanager
    def blaming(self, path: Path, place: str = "") -> Iterator[None]:
        """Notes what is wrong and goes on, so that one run names every broken file."""
        try:
            yield
        except KeyError as error:
            self.blame(path, f"it has no {error}", place)
        except OSError as error:
            self.blame(path, error.strerror, place)
        except (ValueError, Unreadable) as error:
            self.blame(path, error, place)
        except (TypeError, AttributeError, IndexError, ArithmeticError):
            self.blame(path, "a value is not of the kind that belongs there", place)

    def refuse_faults(self) -> None:
        faults, self.faults = sorted(self.faults), []
        if len(faults) == 1:
            raise Unreadable(faults[0])
        if faults:
            listed = "".join(f"\n  {fault}" for fault in faults[:MOST_LISTED])
            raise Unreadable(
                f"{len(faults)} faults{listed}" + "\n  …" * (len(faults) > MOST_LISTED)
            )


def files_in(folder: Path, suffixes: Iterable[str]) -> list[Path]:
    """Without the hidden ones that operating systems and notebooks leave."""
    found, wanted = [], tuple(suffixes)
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, n) for n in names if n.lower().endswith(wanted) and n[0] != "."]
    return sorted(found)


def nearest(candidates: Iterable[Path], to: Path) -> Path | None:
    """The one that shares the most folder names with it."""
    return max(candidates, key=lambda p: len({*p.parent.parts} & {*to.parent.parts}), default=None)


def lines_of(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", errors="replace").splitlines()
