"""COCO JSON, with boxes or keypoints."""

import json
import re
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from detector.datasets.entries import (
    IMAGE_SUFFIXES,
    VAL_NAMES,
    Entry,
    Listing,
    Mark,
    Tree,
    files_in,
)
from detector.datasets.keypoints import joints_from
from detector.geometry import bounds

PARTS = {"images", "annotations", "categories"}


def mark_in(annotation: dict[str, Any], categories: dict[Any, dict[str, Any]]) -> Mark:
    if not (category := categories.get(annotation["category_id"])):
        raise ValueError(f"category {annotation['category_id']} is not among the categories")
    if annotation.get("bbox"):
        box = np.array(annotation["bbox"], float)
        xyxy = np.r_[box[:2], box[:2] + box[2:]]
    elif annotation.get("segmentation"):
        xyxy = bounds(np.concatenate(annotation["segmentation"], dtype=float).reshape(-1, 2))
    else:
        raise KeyError("bbox")
    points, joints = np.array(annotation.get("keypoints") or (), float), None
    if points.any():
        joints = joints_from(points.reshape(-1, 3), category.get("keypoints") or ())
    return Mark(category["name"].strip(), xyxy, joints, bool(annotation.get("iscrowd")))


def split_of(tree: Tree, path: Path) -> str:
    words = set(re.findall(r"[a-z]+", tree.name(path).lower()))
    return "val" if words.intersection(VAL_NAMES) else "test" if "test" in words else "train"


def entries_in(tree: Tree, path: Path, images: dict[str, list[Path]]) -> list[Entry]:
    try:
        content = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        tree.blame(path, "it is not JSON", f"line {error.lineno}")
        return []
    if not (isinstance(content, dict) and content.keys() >= PARTS):
        return []
    categories = {category["id"]: category for category in content["categories"]}
    marks, entries = {image["id"]: list[Mark]() for image in content["images"]}, []
    for number, annotation in enumerate(content["annotations"], 1):
        with tree.blaming(path, f"annotation {annotation.get('id', number)}"):
            if annotation["image_id"] not in marks:
                raise ValueError(f"image {annotation['image_id']} is not among the images")
            marks[annotation["image_id"]].append(mark_in(annotation, categories))
    for image in content["images"]:
        with tree.blaming(path, f"image {image['id']}"):
            written = PureWindowsPath(image["file_name"])
            alike = images.get(written.name, [])
            if len(alike) > 1:
                alike = [p for p in alike if p.parts[-len(written.parts) :] == written.parts]
            if len(alike) > 1:
                alike = [p for p in alike if split_of(tree, p.parent) == split_of(tree, path)]
            if len(alike) != 1:
                raise ValueError(
                    f"{'several files are' if alike else 'no file is'} called {written.name}"
                )
            size = (float(image["width"]), float(image["height"])) if image.get("width") else None
            entries.append(Entry(alike[0], marks[image["id"]], size))
    return entries


def read(tree: Tree, paths: list[Path]) -> Listing:
    images, listing, seen = defaultdict(list), Listing("COCO"), dict[Path, Path]()
    for image in files_in(tree.root, IMAGE_SUFFIXES):
        images[image.name].append(image)
    for path in paths:
        if (split := split_of(tree, path) if len(paths) > 1 else "train") == "test":
            continue
        with tree.blaming(path):
            entries = entries_in(tree, path, images)
            if other := next((seen[e.image] for e in entries if e.image in seen), None):
                raise ValueError(
                    f"{tree.name(other)} labels the same images; give one of the files"
                )
            seen |= {entry.image: path for entry in entries}
            (listing.val if split == "val" else listing.train).extend(entries)
    return listing
