"""Random changes to a batch of RGB pictures in 0..1."""

import torch
from torch import Tensor
from torch.nn import functional as F


def uniform(batch: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return low + (high - low) * torch.rand(len(batch), channels, 1, 1, device=batch.device)


def camera_effects(image: Tensor, blur_px: int = 3) -> Tensor:
    """What site cameras do to a picture: distance, exposure, colour cast, night grey, noise."""
    distant = F.interpolate(F.avg_pool2d(image, blur_px), size=image.shape[2:], mode="bilinear")
    image = image.lerp(distant, uniform(image, -3, 1.5).clamp(0, 1))
    grey = image.mean(1, keepdim=True)
    saturation = uniform(image, 0.55, 1.4) * (uniform(image, 0, 1) > 0.04)
    image = grey + (image * uniform(image, 0.9, 1.1, 3) - grey) * saturation
    image = image.clamp(1e-4, 1) ** uniform(image, -0.35, 0.4).exp() * uniform(image, 0.55, 1.25)
    noise = torch.randn_like(grey) * uniform(image, -0.06, 0.04).clamp(min=0)
    image = (image + noise + uniform(image, -0.05, 0.08)).clamp(0, 1)
    return image.contiguous(memory_format=torch.channels_last)


def occluded(image: Tensor) -> Tensor:
    """Half of the pictures get a patch of another one over them."""
    at = torch.arange(image.shape[2], device=image.device) / image.shape[2]
    x, y, width, height, chance = torch.rand(5, len(image), 1, 1, 1, device=image.device)
    across, down = (
        (at - x).abs() < 0.04 + 0.14 * width,
        (at[:, None] - y).abs() < 0.04 + 0.14 * height,
    )
    return torch.where(across & down & (chance < 0.5), image.roll(1, 0).flip(2), image)


def reframed(image: Tensor, size: int, zoom: Tensor, radians: Tensor, shift: float) -> Tensor:
    """Each picture turned, mirrored at random and shifted. `zoom` is the share of its side that stays."""
    count = len(image)
    cos, sin = zoom * radians.cos(), zoom * radians.sin()
    mirror = torch.randint(2, (count,)) * 2 - 1
    dx, dy = torch.randn(2, count) * shift * zoom
    warp = torch.stack([cos * mirror, -sin, dx, sin * mirror, cos, dy], 1).view(count, 2, 3)
    grid = F.affine_grid(warp.to(image.device), [count, 3, size, size], align_corners=False)
    return F.grid_sample(image, grid, padding_mode="border", align_corners=False)
