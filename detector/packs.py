"""A pack: a zip of images with an `index.jsonl` of their labels. docs/training.md has the format."""

import json
import zipfile
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import batched, chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from detector.errors import Unreadable
from detector.geometry import sizes
from detector.types import Detections, Floats, Picture
from detector.vocabulary import CLASSES, Joint

INDEX = "index.jsonl"
CAMERA_EXTENT = 640
PACKS_AT_ONCE, LARGEST = 4, 1e6


@dataclass(frozen=True)
class Figure:
    xyxy: Floats
    joints: Floats | None  # a row of x, y, seen for each Joint


@dataclass(frozen=True)
class Labelled:
    source: str
    known: frozenset[str]  # the classes that the source labels in full
    boxes: Detections
    picture: Picture
    figures: tuple[Figure, ...] = ()
    # How often training draws it, for each network.
    weight: float = 1
    pose_weight: float = 1
    extent: float = CAMERA_EXTENT  # the longer side, in pixels, of the view that it stands for


def numbers(values: Any, least: float = -LARGEST) -> Floats:
    if not (((array := np.array(values, float)) >= least) & (array < LARGEST)).all():
        raise ValueError("a number is missing or out of range")
    return array


def boxes_in(record: dict[str, Any]) -> Detections:
    if any(len(row) != 5 for row in record["boxes"]):
        raise ValueError("a box must be [class, x1, y1, x2, y2]")
    rows = numbers(record["boxes"]).reshape(-1, 5)
    if not np.isin(rows[:, 0], range(len(CLASSES))).all():
        raise ValueError(f"a box's class must be from 0 to {len(CLASSES) - 1}")
    if (sizes(rows[:, 1:]) < 0).any() or 0 < rows[:, 1:].max(initial=0) <= 1:
        raise ValueError("a box's corners must be x1, y1, x2, y2 in pixels")
    return Detections(rows[:, 1:], np.ones(len(rows)), rows[:, 0].astype(int))


def figures_in(record: dict[str, Any]) -> Iterator[Figure]:
    for person in record.get("people", ()):
        joints = numbers(person["joints"]) if person["joints"] else None
        if joints is not None and joints.shape != (len(Joint), 3):
            raise ValueError(f"a person's joints must be {len(Joint)} of [x, y, seen]")
        yield Figure(numbers(person["box"]).reshape(4), joints)


def labelled(record: dict[str, Any], folder: zipfile.Path) -> Labelled:
    if unknown := sorted(set(record["known"]) - set(CLASSES)):
        raise ValueError(f"{unknown[0]!r} is none of the classes {', '.join(CLASSES)}")
    file = folder / record["file"]
    encoded = np.frombuffer(file.read_bytes() if file.exists() else b"", np.uint8)
    picture = cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB) if len(encoded) else None
    if picture is None:
        raise ValueError(f"{record['file']} is missing or no image")
    return Labelled(
        record.get("source", ""),
        frozenset(record["known"]),
        boxes_in(record),
        np.asarray(picture),
        tuple(figures_in(record)),
        **{
            key: float(numbers(record[key], 0))
            for key in ("weight", "pose_weight", "extent")
            if key in record
        },
    )


def indexes_in(pack: zipfile.ZipFile) -> list[str]:
    return [name for name in pack.namelist() if name.rpartition("/")[2] == INDEX]


def is_pack(path: Path) -> bool:
    with zipfile.ZipFile(path) as pack:
        return bool(indexes_in(pack))


def lines_in(pack: zipfile.ZipFile) -> list[tuple[int, bytes]]:
    if len(indexes := indexes_in(pack)) != 1:
        raise Unreadable(f"not a pack: it must hold one {INDEX}")
    return [
        (n, line) for n, line in enumerate(pack.read(indexes[0]).splitlines(), 1) if line.strip()
    ]


def line_numbers(path: Path) -> list[int]:
    with zipfile.ZipFile(path) as pack:
        return [number for number, _ in lines_in(pack)]


def read_pack(path: Path, only: Container[int] | None = None) -> Iterator[Labelled]:
    """`only` has the numbers of the lines that are wanted."""
    if not (path.stat().st_size and zipfile.is_zipfile(path)):
        raise Unreadable(f"not a pack, which is a zip of images with an {INDEX}")
    with zipfile.ZipFile(path) as pack:
        lines = lines_in(pack)
        folder = zipfile.Path(pack, indexes_in(pack)[0].removesuffix(INDEX))
        for number, line in lines:
            try:
                if only is None or number in only:
                    yield labelled(json.loads(line), folder)
            except KeyError as error:
                raise Unreadable(f"{INDEX}, line {number}: it has no {error}") from None
            except (
                ValueError,
                TypeError,
                AttributeError,
                OverflowError,
                OSError,
                zipfile.BadZipFile,
            ) as error:
                raise Unreadable(f"{INDEX}, line {number}: {error}") from None


def read_packs(paths: Iterable[Path]) -> Iterator[Labelled]:
    with ThreadPoolExecutor() as pool:
        for group in batched(paths, PACKS_AT_ONCE):
            yield from chain.from_iterable(pool.map(lambda path: list(read_pack(path)), group))
