"""The trained networks as every runtime runs them: bytes in (batch, height, width, RGB), one tensor out."""

from typing import cast

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from ultralytics.nn.modules import Detect

from detector.errors import Unusable
from detector.networks.openpose import LightOpenPose
from detector.networks.verifier import Verifier
from detector.networks.yolo_bot import ARCHITECTURES
from detector.weights import Weights


def normalised(pictures: Tensor, network: nn.Module) -> Tensor:
    return pictures.permute(0, 3, 1, 2).to(next(network.parameters()).dtype) / 255


def loaded[Module: nn.Module](network: Module, weights: Weights) -> Module:
    try:
        network.load_state_dict(load_file(weights.path))
    except RuntimeError:
        raise Unusable(f"The tensors of {weights.path} do not fit this network.") from None
    return network.eval()


class DetectorInference(nn.Module):
    """Per anchor: its distance to the four sides of its box, in strides, then a logit per class.

    Pixel positions are left to the caller, since 16-bit floats would round them by whole pixels.
    """

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.network = loaded(ARCHITECTURES[weights.architecture](), weights)
        self.network.fuse(verbose=False)
        self.head: Detect = cast(Detect, cast(nn.Sequential, self.network.model)[-1])
        self.head.training = True  # only stops the head from decoding boxes

    def forward(self, pictures: Tensor) -> Tensor:
        raw = self.network.predict(normalised(pictures, self.network))
        return torch.cat([self.head.dfl(raw["boxes"]), raw["scores"]], 1)


class PoseInference(nn.Module):
    """The last stage's confidence maps and affinity fields."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.network = loaded(LightOpenPose(), weights)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.network(normalised(pictures, self.network))[1]


class VerifierInference(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.network = loaded(Verifier(), weights)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.network(normalised(pictures, self.network))


MODULES = {"detector": DetectorInference, "pose": PoseInference, "verifier": VerifierInference}
