"""A detector that also learns to give DINOv2's features, and so some of what that has seen of the world."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import Dinov2Model

from detector.networks.imagenet import Standardise
from detector.training.detector_loss import losses
from detector.training.lessons import DetectorLesson
from detector.training.pixels import mixed_precision

TAUGHT_LAYER, TAUGHT_CHANNELS, TAUGHT_STRIDE = 13, 256, 16
PATCH_PX, GAIN = 14, 2.0


class TaughtLesson(DetectorLesson):
    parts = *DetectorLesson.parts, "features"

    def __init__(self, network: nn.Module, size: int, dinov2: Path) -> None:
        super().__init__(network, size)
        teacher = Dinov2Model.from_pretrained(dinov2).float().requires_grad_(False)
        self.cells, self.standardise = size // TAUGHT_STRIDE, Standardise()
        self.patches, self.encoder, self.norm = (
            teacher.embeddings.patch_embeddings.projection, teacher.encoder.layer, teacher.layernorm
        )  # fmt: skip
        side, width = self.cells * PATCH_PX, teacher.config.hidden_size
        tokens = torch.zeros(1, 1 + self.cells**2, width)
        tokens[:, :1] = teacher.embeddings.cls_token
        tokens += teacher.embeddings.interpolate_pos_encoding(tokens, side, side)
        self.tokens = nn.Buffer(tokens)
        self.guess = nn.Sequential(
            nn.Conv2d(TAUGHT_CHANNELS, 512, 1), nn.GELU(), nn.Conv2d(512, width, 1)
        )
        self.last_layers += (self.guess,)

    def draw(self, pixels: Tensor, batch: list[Tensor]) -> tuple[Tensor, ...]:
        """The teacher is slower than its pupil, so it sees only half of each batch."""
        images, *labels = super().draw(pixels, batch)
        half = F.interpolate(images[: len(images) // 2], self.cells * PATCH_PX, mode="bilinear")
        with torch.no_grad(), mixed_precision(images):
            patches = self.patches(self.standardise(half)).flatten(2).transpose(1, 2)
            x = F.pad(patches, (0, 0, 1, 0)) + self.tokens
            for layer in self.encoder:
                x = layer(x)
            features = self.norm(x)[:, 1:].float()
        return images, *labels, features - features.mean((0, 1))

    def forward(self, images: Tensor, *labels: Tensor) -> Tensor:
        truth, known, split, features = labels
        x: Any = images
        outputs: list[Any] = []
        layers: Any = self.network.model
        with mixed_precision(images):
            for layer in layers:
                if layer.f != -1:
                    x = [outputs[source] for source in layer.f]
                outputs.append(x := layer(x))
            guess = self.guess(outputs[TAUGHT_LAYER][: len(features)])
        likeness = F.cosine_similarity(guess.float().flatten(2).transpose(1, 2), features, dim=2)
        own = losses(x, self.anchors, truth, known, split)
        return torch.cat([own, GAIN * (1 - likeness.mean())[None]])
