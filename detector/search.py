"""Looks for the people whom one look at the whole frame misses: the distant and the lying.

Tiles magnify the first, and a turned frame stands the second up. Each has its turn now and then, and a
tile soon after something has stirred in it.
"""

from dataclasses import dataclass
from itertools import product
from math import ceil, inf, pi

import numpy as np

from detector import crops
from detector.geometry import OUTWARDS, sizes
from detector.motion import Motion
from detector.types import Detections, Floats, Picture

SMALLEST_TILE_PX, LARGEST_TILE_PX, MOST_TILES_ACROSS = 320, 640, 6
MIN_MAGNIFICATION = 1.6
OVERLAP = 0.2
STIRRED_EVERY_S, STILL_EVERY_S = 0.5, 6.0


@dataclass(eq=False)
class View:
    xyxy: Floats
    lean: float = 0  # of the people who stand upright in it
    looked_s: float = -inf
    stirred: bool = False

    def overdue(self, time_s: float) -> float:
        return (time_s - self.looked_s) / (STIRRED_EVERY_S if self.stirred else STILL_EVERY_S)

    def crop(self, picture: Picture, size: int) -> crops.Crop:
        x1, y1, x2, y2 = self.xyxy.astype(int)
        crop = crops.whole(picture[y1:y2, x1:x2], size).moved(x1, y1)
        return crop.turned(clockwise=self.lean < 0) if self.lean else crop

    def own(self, people: Detections, shape: tuple[int, ...]) -> Detections:
        """Those whom this view is for. Anyone cut by a tile's edge is whole in another view."""
        width, height = sizes(people.xyxy).T
        if self.lean:
            return people[width > 1.2 * height]
        inner = self.xyxy != (0, 0, shape[1], shape[0])
        gaps = (self.xyxy - people.xyxy) * OUTWARDS
        side = sizes(self.xyxy).max()
        return people[
            ~((gaps < 0.01 * side) & inner).any(1) & (np.maximum(width, height) < 0.6 * side)
        ]


def spans(length: int, tile: int) -> list[tuple[int, int]]:
    if length <= 1.15 * tile:
        return [(0, length)]
    count = ceil((length - tile) / (tile * (1 - OVERLAP))) + 1
    return [(start, start + tile) for start in np.linspace(0, length - tile, count).astype(int)]


def views_of(shape: tuple[int, ...]) -> list[View]:
    height, width = shape[:2]
    views = [View(np.array([0.0, 0, width, height]), lean) for lean in (pi / 2, -pi / 2)]
    longer = max(height, width)
    tile = max(SMALLEST_TILE_PX, min(LARGEST_TILE_PX, longer // 3), longer // MOST_TILES_ACROSS)
    if longer >= MIN_MAGNIFICATION * tile:
        cells = product(spans(width, tile), spans(height, tile))
        views += [View(np.array([x1, y1, x2, y2], float)) for (x1, x2), (y1, y2) in cells]
    return views


class Search:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.views = views_of(shape)

    def notice(self, motion: Motion) -> None:
        for view in self.views:
            view.stirred = view.stirred or (not view.lean and motion.stirs_in(view.xyxy))

    def take_due(self, time_s: float) -> list[View]:
        """All views for a first frame; after that at most one, so that the cost is bounded."""
        due = [view for view in self.views if view.looked_s == -inf]
        if (
            not due
            and (view := max(self.views, key=lambda v: v.overdue(time_s))).overdue(time_s) >= 1
        ):
            due = [view]
        for view in due:
            view.looked_s, view.stirred = time_s, False
        return due
