"""Says where the detector should look next: the whole frame, a tile, or the frame turned.

Tiles magnify the distant, and a turned frame stands up the lying. Each view has its turn now and then,
and sooner when something has stirred in it.
"""

from dataclasses import dataclass
from itertools import product
from math import ceil, inf, pi

import numpy as np

from detector import crops
from detector.frames import Frame
from detector.geometry import OUTWARDS, centres, contains, longer_side, sizes
from detector.motion import Motion, Stir
from detector.types import Detections, Floats

SMALLEST_TILE_PX, LARGEST_TILE_PX, MOST_TILES_ACROSS = 320, 640, 6
MIN_MAGNIFICATION = 1.6
OVERLAP = 0.2
# Seconds between two looks, for each Stir.
WHOLE_EVERY_S, TILE_EVERY_S, TURNED_EVERY_S = (10, 2, 0.27), (30, 6, 0.55), (30, 10, 5)
WHOLE_STIR, TILE_STIR = 40, 4  # pixels of `Motion` that someone whom the view can show would change
URGENT_EVERY_S, URGENT = 0.15, 1e9  # the second is more overdue than anything else
BETWEEN_OTHERS_S = 0.27  # which bounds the cost of a storm
SEEN_IN_WHOLE = 0.09  # the share of the longer side that someone must have for that


@dataclass(eq=False)
class View:
    xyxy: Floats
    every_s: tuple[float, float, float]
    least_stir: int
    lean: float = 0  # of the people who stand upright in it
    looked_s: float = -inf

    def overdue(self, motion: Motion, people: Floats) -> float:
        """From 1 on it is due. Beside those who move may be others, whom their shadow hides."""
        if self.looked_s == -inf:
            return 1
        if (waited_s := motion.time_s - self.looked_s) < self.every_s[Stir.NOVEL]:
            return 0
        stir = motion.stir_in(self.xyxy, self.looked_s, self.least_stir)
        if not self.lean and contains(self.xyxy, centres(people)).any():
            stir = max(stir, Stir.USUAL)
        return waited_s / self.every_s[stir]

    def crop(self, frame: Frame, size: int) -> crops.Crop:
        crop = frame.view(self.xyxy, size)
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
    views = [
        View(np.array([0.0, 0, width, height]), TURNED_EVERY_S, WHOLE_STIR, lean)
        for lean in (pi / 2, -pi / 2)
    ]
    longer = max(height, width)
    tile = max(SMALLEST_TILE_PX, min(LARGEST_TILE_PX, longer // 3), longer // MOST_TILES_ACROSS)
    if longer >= MIN_MAGNIFICATION * tile:
        cells = product(spans(width, tile), spans(height, tile))
        views += [
            View(np.array([x1, y1, x2, y2], float), TILE_EVERY_S, TILE_STIR)
            for (x1, x2), (y1, y2) in cells
        ]
    return views[::-1]  # tiles first


class Search:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.whole = View(np.array([0.0, 0, shape[1], shape[0]]), WHOLE_EVERY_S, WHOLE_STIR)
        self.others = views_of(shape)

    def due(self, motion: Motion, moving: Floats, unsteady: Floats) -> list[tuple[float, View]]:
        """With how overdue each is. Someone who may be falling waits for nothing."""
        time_s, whole = motion.time_s, self.whole
        is_urgent = not self.is_small(unsteady).all() and time_s - whole.looked_s >= URGENT_EVERY_S
        if is_urgent or whole.looked_s == -inf:
            due = [(URGENT + min(time_s - whole.looked_s, URGENT), whole)]
        else:
            due = [(whole.overdue(motion, moving), whole)]
        if time_s - max(view.looked_s for view in self.others) >= BETWEEN_OTHERS_S:
            distant = moving[self.is_small(moving)]
            others = ((view.overdue(motion, distant), view) for view in self.others)
            due.append(max(others, key=lambda pair: pair[0]))
        return [pair for pair in due if pair[0] >= 1]

    def is_small(self, people: Floats) -> np.ndarray:
        return sizes(people).max(1) < SEEN_IN_WHOLE * longer_side(self.whole.xyxy)
