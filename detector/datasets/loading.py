"""Opens the images of a data set, and puts its labels in our terms."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched

import numpy as np

from detector import crops
from detector.datasets.entries import Entry, Tree
from detector.errors import Unreadable
from detector.geometry import clipped, sizes
from detector.packs import Figure, Labelled
from detector.types import Detections
from detector.video.images import read_image
from detector.vocabulary import CLASSES

AT_ONCE = 8
SAME_SHAPE = 0.02


def scale_of(entry: Entry, shape: tuple[int, ...]) -> np.ndarray:
    """From the labels' positions to pixels. A copy of the image at another size is as good."""
    scale = np.divide(shape[1::-1], entry.size) if entry.size else np.ones(2)
    if entry.size not in (None, (1, 1)) and abs(scale[0] / scale[1] - 1) > SAME_SHAPE:
        assert entry.size
        raise Unreadable(
            f"it is {shape[1]} × {shape[0]} as viewers show it, but its labels are for "
            f"{entry.size[0]:g} × {entry.size[1]:g}. "
            "It was cropped, or the labelling tool ignored its rotation"
        )
    return scale


def load(entry: Entry, mapping: Mapping[str, str | None], longest: int | None) -> Labelled:
    if (picture := read_image(entry.image)) is None:
        raise Unreadable("not an image")
    scale = scale_of(entry, picture.shape)
    if longest and max(picture.shape) > longest:
        before, picture = picture.shape, crops.fitted(picture, longest)
        scale = scale * picture.shape[1::-1] / before[1::-1]
    marks = [(mark, label) for mark in entry.marks if (label := mapping[mark.name])]
    crowded = {label for mark, label in marks if mark.is_crowd}
    marks = [(mark, label) for mark, label in marks if not mark.is_crowd]
    xyxy = np.reshape([mark.xyxy for mark, _ in marks], (-1, 4)) * np.tile(scale, 2)
    if (xyxy[:, :2] > picture.shape[1::-1]).any():
        raise Unreadable("one of its boxes lies outside it")
    xyxy, classes = clipped(xyxy, picture.shape), [CLASSES.index(label) for _, label in marks]
    figures = (
        Figure(box, None if mark.joints is None else mark.joints * [*scale, 1])
        for box, (mark, label) in zip(xyxy, marks, strict=True)
        if label == "person"
    )
    boxes = Detections(xyxy, np.ones(len(xyxy)), np.array(classes, int))[(sizes(xyxy) > 0).all(1)]
    known = frozenset(filter(None, mapping.values())) - crowded
    return Labelled("", known, boxes, picture, tuple(figures))


def loaded(
    tree: Tree, entries: Sequence[Entry], mapping: Mapping[str, str | None], longest: int | None
) -> Iterator[Labelled]:
    """Broken images are all named at the end."""

    def attempt(entry: Entry) -> Labelled | None:
        with tree.blaming(entry.image):
            return load(entry, mapping, longest)
        return None

    with ThreadPoolExecutor(AT_ONCE) as pool:
        for group in batched(entries, AT_ONCE):
            yield from filter(None, pool.map(attempt, group))
    tree.refuse_faults()
