"""Boxes are rows of x1, y1, x2, y2; points are rows of x, y."""

import numpy as np

from detector.rules import Point
from detector.types import Floats

OUTWARDS = np.array([-1.0, -1.0, 1.0, 1.0])
EDGE = 0.005


def centres(xyxy: Floats) -> Floats:
    return (xyxy[..., :2] + xyxy[..., 2:]) / 2


def sizes(xyxy: Floats) -> Floats:
    return xyxy[..., 2:] - xyxy[..., :2]


def areas(xyxy: Floats) -> Floats:
    return sizes(xyxy).prod(-1)


def longer_side(xyxy: Floats) -> float:
    return float(sizes(xyxy).max())


def intersections(first: Floats, second: Floats) -> Floats:
    """The area that each box of `first` (rows) shares with each of `second` (columns)."""
    low = np.maximum(first[:, None, :2], second[None, :, :2])
    high = np.minimum(first[:, None, 2:], second[None, :, 2:])
    return (high - low).clip(0).prod(-1)


def iou(first: Floats, second: Floats) -> Floats:
    shared = intersections(first, second)
    return shared / (areas(first)[:, None] + areas(second)[None] - shared + 1e-6)


def share_inside(inner: Floats, outer: Floats) -> Floats:
    """How much of each box of `inner` (rows) lies within each of `outer` (columns)."""
    return intersections(inner, outer) / (areas(inner)[:, None] + 1e-6)


def contains(xyxy: Floats, points: Floats) -> np.ndarray:
    return ((points >= xyxy[:2]) & (points <= xyxy[2:])).all(-1)


def grown(xyxy: Floats, margin: float) -> Floats:
    return xyxy + margin * OUTWARDS


def bounds(points: Floats) -> Floats:
    return np.concatenate([points.min(0), points.max(0)])


def clipped(xyxy: Floats, shape: tuple[int, ...]) -> Floats:
    """The part within a picture of this NumPy shape."""
    return xyxy.clip(0, [shape[1], shape[0]] * 2)


def footing(xyxy: Floats, shape: tuple[int, ...]) -> Point:
    """Where someone stands. Feet beyond the picture count as at its edge."""
    x1, _, x2, y2 = xyxy.tolist()
    x, y = (x1 + x2) / 2 / shape[1], y2 / shape[0]
    return min(max(x, EDGE), 1 - EDGE), min(max(y, EDGE), 1 - EDGE)
