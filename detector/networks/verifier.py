"""The verifier: a second opinion on a crop around one of the detector's boxes.

The detector was trained from nothing. This starts from ImageNet's features, so its mistakes are
different ones.
"""

from collections import OrderedDict

import torch
from torch import Tensor, nn
from torchvision.models import resnet18

from detector.networks.imagenet import Standardise
from detector.vocabulary import QUESTIONS, Answer

STAGES = ("conv1", "bn1", "relu", "maxpool", "layer1", "layer2", "layer3")
CHANNELS = 256


class Verifier(nn.Module):
    """ResNet-18 without its last stage. Takes RGB in 0..1; gives a logit per question and answer."""

    def __init__(self) -> None:
        super().__init__()
        resnet = resnet18()
        self.standardise = Standardise()
        self.features = nn.Sequential(OrderedDict((name, getattr(resnet, name)) for name in STAGES))
        self.out = nn.Linear(2 * CHANNELS, len(QUESTIONS) * len(Answer))

    def forward(self, x: Tensor) -> Tensor:
        x = self.features(self.standardise(x))
        # The middle is the thing asked about; the rim may show a neighbour's helmet.
        pooled = torch.cat([x.mean((2, 3)), x[..., 1:-1, 1:-1].mean((2, 3))], 1)
        return self.out(pooled).unflatten(1, (len(QUESTIONS), len(Answer)))
