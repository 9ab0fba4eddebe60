"""Pascal VOC: an XML file for each image, beside it or in a folder of their own."""

import re
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import numpy as np

from detector.datasets.entries import (
    IMAGE_SUFFIXES,
    VAL_NAMES,
    Entry,
    Listing,
    Mark,
    Tree,
    files_in,
    lines_of,
    nearest,
)

CORNERS = "xmin", "ymin", "xmax", "ymax"


def mark_in(element: ElementTree.Element) -> Mark:
    if not (name := element.findtext("name", "").strip()):
        raise ValueError("an object has no name")
    try:
        xyxy = np.array([float(element.findtext(f"bndbox/{corner}", "")) for corner in CORNERS])
    except ValueError:
        raise ValueError(f"an object's bndbox must have numbers for {', '.join(CORNERS)}") from None
    return Mark(name, xyxy)


def entry_in(tree: Tree, path: Path, images: dict[str, list[Path]]) -> Entry | None:
    text = path.read_bytes()
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        tree.blame(path, "it is not well-formed XML in UTF-8", f"line {error.position[0]}")
        return None
    if root.tag != "annotation":
        return None
    # The name that it states is often from before the image was renamed.
    stated = PureWindowsPath(root.findtext("filename", "").strip()).stem
    if not (image := nearest(images.get(path.stem) or images.get(stated, ()), path)):
        raise ValueError("its image does not exist")
    marks, starts = [], [found.start() for found in re.finditer(rb"<object\b", text)]
    for element in root.findall("object"):
        line = text.count(b"\n", 0, starts.pop(0) if starts else 0) + 1
        with tree.blaming(path, f"line {line}"):
            marks.append(mark_in(element))
    width, height = (float(root.findtext(f"size/{side}") or 0) for side in ("width", "height"))
    return Entry(image, marks, (width, height) if width and height else None)


def read(tree: Tree, paths: list[Path]) -> Listing:
    images, listing = defaultdict(list), Listing("Pascal VOC")
    for image in files_in(tree.root, IMAGE_SUFFIXES):
        if not image.parent.name.startswith("Segmentation"):
            images[image.stem].append(image)
    listed = {
        stem.strip(): path.stem
        for path in files_in(tree.root, ("val.txt", "test.txt"))
        if path.parent.name == "Main" and path.stem in ("val", "test")
        for stem in lines_of(path)
    }
    for path in paths:
        splits = {listed.get(path.stem), *(p.lower() for p in path.relative_to(tree.root).parts)}
        with tree.blaming(path):
            if "test" not in splits and (entry := entry_in(tree, path, images)):
                (listing.val if splits.intersection(VAL_NAMES) else listing.train).append(entry)
    return listing
