"""A pack: a zip of images with an `index.jsonl` of their labels. docs/accuracy.md has the format."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from detector.errors import Unreadable
from detector.types import Detections, Picture


@dataclass(frozen=True)
class Labelled:
    source: str
    known: frozenset[str]  # the classes that the source labels in full
    boxes: Detections
    encoded: bytes

    @cached_property
    def picture(self) -> Picture:
        picture = cv2.imdecode(np.frombuffer(self.encoded, np.uint8), cv2.IMREAD_COLOR_RGB)
        if picture is None:
            raise Unreadable("one of its images cannot be decoded")
        return np.asarray(picture)


def read_pack(path: Path) -> Iterator[Labelled]:
    """The images on which at least one class is labelled."""
    number = 0
    try:
        with zipfile.ZipFile(path) as pack:
            for number, line in enumerate(pack.read("index.jsonl").splitlines(), 1):  # noqa: B007
                if line.strip() and (record := json.loads(line))["known"]:
                    rows = np.array(record["boxes"], float).reshape(-1, 5)
                    boxes = Detections(rows[:, 1:], np.ones(len(rows)), rows[:, 0].astype(int))
                    known = frozenset(record["known"])
                    yield Labelled(
                        record.get("source", ""), known, boxes, pack.read(record["file"])
                    )
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        where = f"line {number} of its index" if number else "not a pack"
        raise Unreadable(f"{where}: {error}") from None
