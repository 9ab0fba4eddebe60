"""The pose network: OpenPose on MobileNetV2, with squeeze-and-excitation behind every block."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models import mobilenet_v2
from torchvision.ops import Conv2dNormActivation, SqueezeExcitation

from detector.networks.imagenet import Standardise
from detector.vocabulary import LIMBS, Joint

# The blocks that end strides 8, 16 and 32, with their channels.
TAPS = {6: 32, 13: 96, 17: 320}


def separable(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        Conv2dNormActivation(inputs, inputs, 5, groups=inputs, activation_layer=None),
        Conv2dNormActivation(inputs, outputs, 1),
    )


class Stage(nn.Module):
    """One OpenPose stage: part confidence maps, then (x, y) part affinity fields per limb."""

    def __init__(self, inputs: int, width: int, maps: int) -> None:
        super().__init__()
        self.mix = Conv2dNormActivation(inputs, width, 1)
        self.blocks = nn.ModuleList(separable(width, width) for _ in range(3))
        self.out = nn.Conv2d(width, maps, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        x = self.mix(x)
        for block in self.blocks:
            x = x + block(x)
        return x, self.out(x)


class LightOpenPose(nn.Module):
    """Takes RGB in 0..1 and gives maps at stride 8."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.blocks = mobilenet_v2().features[:18]
        self.gates = nn.ModuleList(
            SqueezeExcitation(block.out_channels, max(8, block.out_channels // 4))
            for block in self.blocks
        )
        self.lateral = nn.ModuleList(Conv2dNormActivation(c, width, 1) for c in TAPS.values())
        maps = len(Joint) + 2 * len(LIMBS)
        self.stages = nn.ModuleList([Stage(width, width, maps), Stage(width + maps, width, maps)])
        self.standardise = Standardise()

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Both stages' maps; inference uses the second."""
        x, taps = self.standardise(x), []
        for index, (block, gate) in enumerate(zip(self.blocks, self.gates, strict=True)):
            x = gate(block(x))
            if index in TAPS:
                taps.append(x)
        fine, middle, coarse = (conv(tap) for conv, tap in zip(self.lateral, taps, strict=True))
        x = fine + F.interpolate(middle + F.interpolate(coarse, scale_factor=2.0), scale_factor=2.0)
        x, first = self.stages[0](x)
        return first, self.stages[1](torch.cat([x, first], 1))[1]
