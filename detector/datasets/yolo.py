"""A `data.yaml` with its images and their text files, as Ultralytics and Roboflow write them.

Ultralytics' own reader would run the file's `download` script, and names no line of a broken label.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from detector.datasets.entries import (
    IMAGE_SUFFIXES,
    VAL_NAMES,
    Entry,
    Listing,
    Mark,
    Tree,
    files_in,
    lines_of,
)
from detector.datasets.keypoints import joints_from
from detector.errors import Unreadable
from detector.geometry import bounds

LARGEST_SHARE = 1.5  # a box may hang over the picture's edge


def located(tree: Tree, written: str, beside: Path, base: str = "") -> Path | None:
    """Roboflow starts its paths with a `..` that it does not mean, and others are from another machine."""
    path = Path(written.replace("\\", "/"))
    tails = [beside.joinpath(*path.parts[n:]) for n in range(1, len(path.parts) - 1)]
    stated = [beside / base.replace("\\", "/") / path, beside / path]
    return tree.first(tails[:1] + stated if path.parts[:1] == ("..",) else stated + tails)


def images_of(tree: Tree, path: Path, config: dict[str, Any], key: str) -> Iterator[Path]:
    for written in config[key] if isinstance(config[key], list) else [config[key]]:
        if not (found := located(tree, written, path.parent, config.get("path", ""))):
            if key == "train":  # Roboflow names a validation folder also when there is none
                tree.blame(path, f"{written} does not exist")
        elif found.is_dir():
            yield from files_in(found, IMAGE_SUFFIXES)
        else:
            for number, line in enumerate(lines_of(found), 1):
                if not line.strip():
                    continue
                if image := located(tree, line.strip(), found.parent):
                    yield image
                else:
                    tree.blame(found, "this image does not exist", f"line {number}")


def labels_of(tree: Tree, image: Path) -> Path | None:
    first, found, last = str(image).rpartition("/images/")
    places = [Path(f"{first}/labels/{last}")] if found else []
    return tree.first(place.with_suffix(".txt") for place in (*places, image))


def mark_in(line: str, names: dict[int, str], keypoints: list[int]) -> Mark:
    try:
        number, *values = map(float, line.split())
    except ValueError:
        raise ValueError("a label must be numbers, with a point for decimals") from None
    if number not in names:
        raise ValueError(f"class {number:g} is not among the {len(names)} that are named")
    row, joints = np.array(values), None
    if keypoints and len(row) == 4 + keypoints[0] * keypoints[1]:
        row, points = row[:4], row[4:].reshape(keypoints)
        joints = joints_from(points if keypoints[1] == 3 else np.c_[points, (points > 0).all(1)])
    if len(row) < 4 or len(row) % 2:
        raise ValueError("a label must be a class with x, y, width and height, or with a polygon")
    if row.max() > LARGEST_SHARE:
        raise ValueError("positions must be shares of the image from 0 to 1, not pixels")
    is_box = len(row) == 4
    xyxy = (
        np.r_[row[:2] - row[2:] / 2, row[:2] + row[2:] / 2]
        if is_box
        else bounds(row.reshape(-1, 2))
    )
    return Mark(names[int(number)], xyxy, joints)


def read(tree: Tree, path: Path) -> Listing:
    try:
        config = yaml.load(path.read_bytes(), yaml.BaseLoader)  # for which `no` and `0` stay text
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise Unreadable(f"{tree.name(path)}{place}: it is not YAML in UTF-8") from None
    if not isinstance(config, dict) or not all(map(config.get, ("train", "names"))):
        raise Unreadable(f"{tree.name(path)}: it must give `train` and `names`")
    with tree.blaming(path):
        named = config["names"]
        pairs = enumerate(named) if isinstance(named, list) else named.items()
        names = {int(number): name.strip() for number, name in pairs}
        keypoints = [int(each) for each in config.get("kpt_shape", ())]
        train = dict.fromkeys(images_of(tree, path, config, "train"))
        val = [
            i for key in VAL_NAMES if config.get(key) for i in images_of(tree, path, config, key)
        ]
    tree.refuse_faults()

    def entry(image: Path) -> Entry:
        marks = []
        if labels := labels_of(tree, image):  # an image without is one that shows nothing
            for number, line in enumerate(lines_of(labels), 1):
                with tree.blaming(labels, f"line {number}"):
                    marks += [mark_in(line, names, keypoints)] if line.strip() else []
        return Entry(image, marks, (1, 1))

    return Listing("YOLO", [*map(entry, train)], [entry(i) for i in val if i not in train])
