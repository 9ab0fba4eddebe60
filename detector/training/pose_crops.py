"""The pose network's training pictures, each around one person, and the maps that it should give."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset

from detector.geometry import centres, longer_side
from detector.packs import Figure
from detector.training.augmentation import camera_effects, occluded
from detector.training.pixels import Held, placing, sample, way_back
from detector.vocabulary import LIMBS, Joint

STRIDE, SIGMA_PX, MOST_PEOPLE = 8, 7.0, 6
MIN_PERSON_PX, MIN_JOINTS = 40, 5
ANY_ANGLE_SHARE = 0.33  # fallen people lie any way
FIELD_WEIGHT = 0.3
MIRRORED = [joint if joint <= Joint.NECK else joint ^ 1 for joint in map(int, Joint)]
FROM, TO = ([int(joint) for joint in ends] for ends in zip(*LIMBS, strict=True))


def can_teach(figure: Figure) -> bool:
    seen = 0 if figure.joints is None else int(np.count_nonzero(figure.joints[:, 2]))
    return seen >= MIN_JOINTS and longer_side(figure.xyxy) > MIN_PERSON_PX


class Crops(IterableDataset[tuple[np.ndarray, ...]]):
    """Geometry and joints only: `draw` fills in the pixels, on the device."""

    def __init__(self, held: Held, size: int) -> None:
        self.size, self.images, self.subjects, odds = size, [], [], []
        for index, (place, image) in enumerate(zip(held.places, held.images, strict=True)):
            boxes = np.array([f.xyxy for f in image.figures if f.joints is not None])
            joints = np.array([f.joints for f in image.figures if f.joints is not None])
            others = sorted((f.xyxy for f in image.figures if f.joints is None), key=longer_side)
            unposed = np.zeros((MOST_PEOPLE, 4), np.float32)
            unposed[: len(others)] = np.reshape(others[-MOST_PEOPLE:], (-1, 4))
            self.images.append((place, boxes, joints, unposed))
            for person, figure in enumerate(f for f in image.figures if f.joints is not None):
                if can_teach(figure):
                    self.subjects.append((index, person))
                    odds.append(image.pose_weight)
        self.odds = np.cumsum(odds)

    def __iter__(self) -> Iterator[tuple[np.ndarray, ...]]:
        rng = np.random.default_rng(torch.initial_seed())
        while True:
            image, person = self.subjects[np.searchsorted(self.odds, rng.uniform(0, self.odds[-1]))]
            place, boxes, joints, unposed = self.images[image]
            side = longer_side(boxes[person]) * math.exp(rng.uniform(-0.15, 0.7))
            centre = centres(boxes[person]) + rng.normal(0, 0.08, 2) * side
            any_angle = rng.random() < ANY_ANGLE_SHARE
            radians = rng.uniform(-math.pi, math.pi) if any_angle else rng.normal(0, 0.25)
            stretch, flip = math.exp(rng.normal(0, 0.12)), rng.choice((-1, 1))
            matrix = placing(radians, stretch * flip, 1 / stretch) * self.size / side
            shift = self.size / 2 - matrix @ centre

            near = joints[np.argsort(np.abs(centres(boxes) - centre).sum(1))[:MOST_PEOPLE]]
            placed = np.zeros((MOST_PEOPLE, len(Joint), 3), np.float32)
            placed[: len(near)] = np.dstack([near[..., :2] @ matrix.T + shift, near[..., 2]])
            # Head and neck are derived from other joints, so their absence says nothing.
            counted = np.ones(len(Joint), np.float32)
            counted[:2] = joints[person, :2, 2] > 0
            placed = placed[:, MIRRORED] if flip < 0 else placed
            yield place, way_back(matrix, shift), placed, unposed, counted


def source_positions(warp: Tensor, size: int, stride: int) -> tuple[Tensor, Tensor]:
    at = (torch.arange(size // stride, device=warp.device) + 0.5) * stride
    a, b, c, d, e, f = warp.T[..., None, None]
    return a * at + b * at[:, None] + c, d * at + e * at[:, None] + f


def draw(pixels: Tensor, place: Tensor, warp: Tensor, size: int) -> Tensor:
    image = sample(pixels, place.T[..., None, None].unbind(), *source_positions(warp, size, 1))
    return camera_effects(occluded(image))


def targets(
    joints: Tensor, unposed: Tensor, counted: Tensor, warp: Tensor, size: int
) -> tuple[Tensor, Tensor]:
    """Confidence maps and affinity fields of everyone in the crop, and where they count."""
    at = (torch.arange(size // STRIDE, device=joints.device) + 0.5) * STRIDE
    x, y, seen = joints[..., None, None].unbind(3)
    dx, dy, seen = at - x, at[:, None] - y, seen > 0
    confidence = ((-(dx**2 + dy**2) / (2 * SIGMA_PX**2)).exp() * seen).amax(1)

    def ends(values: Tensor, limb_ends: list[int]) -> Tensor:
        return torch.stack([values.select(2, joint) for joint in limb_ends], 2)

    ux, uy = ends(x, TO) - ends(x, FROM), ends(y, TO) - ends(y, FROM)
    length = (ux**2 + uy**2).sqrt().clamp(min=1e-3)
    ux, uy, dx, dy = ux / length, uy / length, ends(dx, FROM), ends(dy, FROM)
    along, across = dx * ux + dy * uy, dx * uy - dy * ux
    beyond = (-along).clamp(min=0) + (along - length).clamp(min=0)
    on = (-(across**2 + beyond**2) / (2 * SIGMA_PX**2)).exp() * (ends(seen, FROM) & ends(seen, TO))
    fields = torch.stack([(on * u).sum(1) / on.sum(1).clamp(min=1) for u in (ux, uy)], 2)

    sx, sy = (position[:, None] for position in source_positions(warp, size, STRIDE))
    x1, y1, x2, y2 = unposed[..., None, None].unbind(2)
    unknown = ((sx > x1) & (sx < x2) & (sy > y1) & (sy < y2)).any(1, keepdim=True)
    clear = ~unknown | (on.amax((1, 2))[:, None] > 0.1)
    limbs = (ends(counted[:, None], FROM) * ends(counted[:, None], TO))[:, 0]
    channels = torch.cat([counted, FIELD_WEIGHT * limbs.repeat_interleave(2, 1)], 1)
    return torch.cat([confidence, fields.flatten(1, 2)], 1), clear * channels[..., None, None]
