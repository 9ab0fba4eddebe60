"""What each network is shown, and how wrong it was."""

import copy
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import IterableDataset

from detector.detection import anchors
from detector.training import detector_loss, mosaics, pose_crops
from detector.training.pixels import Held, mixed_precision


class Lesson(nn.Module):
    """Calling it on what `draw` gave returns the parts of the loss."""

    parts: ClassVar[tuple[str, ...]]  # of the loss
    steepest: ClassVar[float]  # gradients are clipped to this norm
    last_layers: tuple[nn.Module, ...]

    def __init__(self, network: nn.Module, size: int) -> None:
        super().__init__()
        self.network, self.size = network.train(), size

    def keep_statistics(self) -> Self:
        """Batch norm would otherwise come to know nothing but the new pictures."""
        for module in self.network.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
        return self

    def samples(self, held: Held) -> IterableDataset[tuple[np.ndarray, ...]]:
        raise NotImplementedError

    def draw(self, pixels: Tensor, batch: list[Tensor]) -> tuple[Tensor, ...]:
        raise NotImplementedError


class DetectorLesson(Lesson):
    parts: ClassVar[tuple[str, ...]] = "box", "class", "sides"
    steepest = 20
    anchors: Tensor

    def __init__(self, network: nn.Module, size: int) -> None:
        super().__init__(network, size)
        head = list(network.get_submodule("model").children())[-1]
        self.last_layers = tuple(
            head.get_submodule(f"{branch}.{level}.2")
            for branch in ("cv2", "cv3")
            for level in range(3)
        )
        self.register_buffer("anchors", torch.tensor(anchors(size, size)).float())

    def samples(self, held: Held) -> mosaics.Mosaics:
        return mosaics.Mosaics(held, self.size)

    def draw(self, pixels: Tensor, batch: list[Tensor]) -> tuple[Tensor, ...]:
        places, warps, split, truth, known = batch
        return mosaics.draw(pixels, places, warps, split, self.size), truth, known, split

    def forward(self, images: Tensor, truth: Tensor, known: Tensor, split: Tensor) -> Tensor:
        with mixed_precision(images):
            raw = self.network(images)
        return detector_loss.losses(raw, self.anchors, truth, known, split)


class RemindedLesson(DetectorLesson):
    """Wherever a class is not labelled, the network is held to what it said of it at the start."""

    parts = *DetectorLesson.parts, "forgetting"

    def __init__(self, network: nn.Module, size: int) -> None:
        super().__init__(network, size)
        earlier: Any = copy.deepcopy(network).eval()
        self.earlier = earlier.fuse(verbose=False).requires_grad_(False)
        earlier.model[-1].training = True  # only stops the head from decoding boxes

    def forward(self, images: Tensor, truth: Tensor, known: Tensor, split: Tensor) -> Tensor:
        with mixed_precision(images):
            raw, earlier = self.network(images), self.earlier(images)
        return detector_loss.losses(raw, self.anchors, truth, known, split, earlier)


class PoseLesson(Lesson):
    parts, steepest = ("first stage", "second stage"), 500

    def __init__(self, network: nn.Module, size: int) -> None:
        super().__init__(network, size)
        self.last_layers = tuple(
            map(network.get_submodule, ("gates", "stages.0.out", "stages.1.out"))
        )

    def samples(self, held: Held) -> pose_crops.Crops:
        return pose_crops.Crops(held, self.size)

    def draw(self, pixels: Tensor, batch: list[Tensor]) -> tuple[Tensor, ...]:
        place, warp, joints, unposed, counted = batch
        images = pose_crops.draw(pixels, place, warp, self.size)
        return images, *pose_crops.targets(joints, unposed, counted, warp, self.size)

    def forward(self, images: Tensor, wanted: Tensor, weight: Tensor) -> Tensor:
        with mixed_precision(images):
            stages = self.network(images)
        first, second = (((maps.float() - wanted) ** 2 * weight).sum() for maps in stages)
        return torch.stack([first / 2, second]) / len(images)
