"""The detector's training pictures: four images around a random point, or one alone."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset

from detector.training.augmentation import camera_effects
from detector.training.pixels import Held, placing, sample, way_back
from detector.types import Floats
from detector.vocabulary import CLASSES

MOST_BOXES = 80
ALONE_SHARE, ZOOMED_SHARE = 0.3, 0.2
ALONE_SCALES, MOSAIC_SCALES = (0.45, 1.6), (0.22, 1.1)  # on a canvas of 512 px
# Few sources show anyone lying down, so standing people are laid on their side.
SIDEWAYS_SHARE, ANY_ANGLE_SHARE, TILTED_SHARE = 0.1, 0.02, 0.3


def random_angle(rng: np.random.Generator) -> float:
    if rng.random() < ANY_ANGLE_SHARE:
        return rng.uniform(-math.pi, math.pi)
    tilt = rng.normal(0, 0.12) * (rng.random() < TILTED_SHARE)
    return tilt + rng.choice((-1, 1)) * math.pi / 2 * (rng.random() < SIDEWAYS_SHARE)


class Mosaics(IterableDataset[tuple[np.ndarray, ...]]):
    """Geometry and labels only: `draw` fills in the pixels, on the device."""

    def __init__(self, held: Held, size: int) -> None:
        images, self.places, self.size = held.images, held.places, size
        self.boxes = [np.column_stack([i.boxes.classes, i.boxes.xyxy]) for i in images]
        self.known = np.array([[name in i.known for name in CLASSES] for i in images], np.float32)
        self.scales = [i.extent for i in images] / self.places[:, 1:].max(1) * size / 512
        self.odds = np.cumsum([i.weight for i in images])

    def tile(
        self, rng: np.random.Generator, index: int, cell: Floats, alone: bool
    ) -> tuple[Floats, Floats]:
        """The way from one cell to its image, and the boxes that stay visible in the cell."""
        size, boxes = self.places[index, 1:], self.boxes[index]
        low, high = ALONE_SCALES if alone else MOSAIC_SCALES
        scale = low * (high / low) ** rng.random() * self.scales[index]
        focus = rng.uniform(0.2, 0.8, 2) * size
        if len(boxes) and rng.random() < 0.8:
            box = boxes[rng.integers(len(boxes)), 1:]
            focus = (box[:2] + box[2:]) / 2
            if rng.random() < ZOOMED_SHARE:
                scale = min(
                    3, max(scale, rng.uniform(30, 160) / (box[2:] - box[:2]).max(initial=1))
                )
        stretch, flip = math.exp(rng.uniform(-0.14, 0.14)), rng.choice((-1, 1))
        matrix = placing(random_angle(rng), scale * stretch * flip, scale / stretch)

        middle, room = (cell[:2] + cell[2:]) / 2, cell[2:] - cell[:2]
        centre = middle + rng.uniform(-0.3, 0.3, 2) * room + matrix @ (size / 2 - focus)
        slack = np.abs(np.abs(matrix) @ size - room) / 2
        shift = np.clip(centre, middle - slack, middle + slack) - matrix @ size / 2

        centres = (boxes[:, 1:3] + boxes[:, 3:]) / 2 @ matrix.T + shift
        # A turned box is the one around its ellipse, which is tighter than the one around its corners.
        halves = np.sqrt(((boxes[:, 3:] - boxes[:, 1:3]) / 2) ** 2 @ (matrix**2).T)
        first, last = np.maximum(centres - halves, cell[:2]), np.minimum(centres + halves, cell[2:])
        seen = (last - first).clip(0)
        kept = (seen.min(1) > 2.5) & (seen.prod(1) > 0.2 * 4 * halves.prod(1))
        return way_back(matrix, shift), np.column_stack([boxes[:, :1], first, last])[kept]

    def __iter__(self) -> Iterator[tuple[np.ndarray, ...]]:
        rng, side = np.random.default_rng(torch.initial_seed()), self.size
        while True:
            alone = rng.random() < ALONE_SHARE
            x, y = (side, side) if alone else (rng.uniform(0.3, 0.7, 2) * side).round()
            cells = np.array([[0, 0, x, y], [x, 0, side, y], [0, y, x, side], [x, y, side, side]])
            picks = np.searchsorted(self.odds, rng.uniform(0, self.odds[-1], 4))
            warps, truth = np.zeros((4, 6), np.float32), np.zeros((MOST_BOXES, 5), np.float32)
            found = []
            for at in range(1 if alone else 4):
                warps[at], boxes = self.tile(rng, picks[at], cells[at], alone)
                found.append(boxes)
            if len(boxes := np.concatenate(found)) <= MOST_BOXES:
                truth[: len(boxes)] = boxes
                split = np.array([x, y], np.float32)
                yield self.places[picks], warps, split, truth, self.known[picks]


def by_cell(values: Tensor, right: Tensor, below: Tensor) -> Tensor:
    top = torch.where(right, values[:, 1], values[:, 0])
    return torch.where(below, torch.where(right, values[:, 3], values[:, 2]), top)


def draw(pixels: Tensor, places: Tensor, warps: Tensor, split: Tensor, size: int) -> Tensor:
    at = torch.arange(size, device=pixels.device) + 0.5
    x, y = at[None, None, :], at[None, :, None]
    right, below = x > split[:, 0, None, None], y > split[:, 1, None, None]
    a, b, c, d, e, f = (by_cell(warps[:, :, i, None, None], right, below) for i in range(6))
    place = [by_cell(places[:, :, i, None, None], right, below) for i in range(3)]
    return camera_effects(sample(pixels, place, a * x + b * y + c, d * x + e * y + f), blur_px=2)
