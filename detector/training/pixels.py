"""A training set's pixels in one buffer on the device, where each batch is drawn from them."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from detector.crops import PADDING
from detector.packs import Labelled
from detector.types import Floats

ROW_BITS = 16  # compiled kernels refuse a dimension above 2**31, so the buffer is folded into rows
ROW = 1 << ROW_BITS


@dataclass(frozen=True)
class Held:
    pixels: Tensor
    places: np.ndarray  # of each image: offset, width, height
    images: list[Labelled]  # without their pictures


def hold(images: Iterable[Labelled], scratch: Path | None = None) -> Held:
    """The buffer is a file in the folder `scratch`, so the set may be larger than memory."""
    places, labels = [], []
    with tempfile.TemporaryFile(dir=scratch) as file:
        for image in images:
            height, width = image.picture.shape[:2]
            places.append((file.tell() // 3, width, height))
            labels.append(replace(image, picture=np.empty((0, 0, 3), np.uint8)))
            file.write(np.ascontiguousarray(image.picture).data)
        file.write(bytes(3 * ROW - file.tell() % (3 * ROW)))
        pixels = torch.from_numpy(np.memmap(file, np.uint8, "r+"))
    return Held(pixels.view(-1, ROW, 3), np.array(places), labels)


def shares(held: Held, device: str, most_bytes: int) -> Iterator[Held]:
    """Without end: as many of the images, picked at random, as fit a buffer of this size on the device."""
    buffer = torch.empty(most_bytes // (3 * ROW), ROW, 3, dtype=torch.uint8, device=device)
    target, source, lengths = (
        buffer.view(-1, 3),
        held.pixels.view(-1, 3),
        held.places[:, 1:].prod(1),
    )
    while True:
        order = torch.randperm(len(lengths)).numpy()
        picks = order[lengths[order].cumsum() <= len(target)]
        offsets = lengths[picks].cumsum() - lengths[picks]
        for offset, start, length in zip(
            offsets, held.places[picks, 0], lengths[picks], strict=True
        ):
            target[offset : offset + length] = source[start : start + length]
        yield Held(buffer, np.c_[offsets, held.places[picks, 1:]], [held.images[i] for i in picks])


def mixed_precision(images: Tensor) -> torch.autocast:
    """On a GPU only: a processor without bfloat16 instructions would be many times slower."""
    return torch.autocast(images.device.type, torch.bfloat16, enabled=images.is_cuda)


def placing(radians: float, x_scale: float, y_scale: float) -> Floats:
    """The matrix that scales an image and then turns it."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.array([[cos, -sin], [sin, cos]]) * [x_scale, y_scale]


def way_back(matrix: Floats, shift: Floats) -> Floats:
    """The six numbers that take a position on the canvas to one in the image."""
    inverse = np.linalg.inv(matrix)
    return np.column_stack([inverse, -inverse @ shift]).ravel().astype(np.float32)


def sample(pixels: Tensor, place: Iterable[Tensor], x: Tensor, y: Tensor) -> Tensor:
    """Bilinear RGB in 0..1 at these positions of each placed image; grey outside it."""
    offset, width, height = place
    inside = (x >= 0) & (y >= 0) & (x <= width) & (y <= height)
    x, y = x - 0.5, y - 0.5
    right, down, left, top = x - x.floor(), y - y.floor(), x.floor().long(), y.floor().long()
    corners = [
        (
            offset
            + torch.minimum((top + dy).clamp(min=0), height - 1) * width
            + torch.minimum((left + dx).clamp(min=0), width - 1),
            (right if dx else 1 - right) * (down if dy else 1 - down),
        )
        for dx in (0, 1)
        for dy in (0, 1)
    ]
    planes = [
        torch.where(
            inside,
            sum(pixels[at >> ROW_BITS, at & (ROW - 1), channel] * share for at, share in corners),
            PADDING[channel],
        )
        for channel in range(3)
    ]
    return torch.stack(planes, 1) / 255
