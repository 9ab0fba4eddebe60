"""The gear detector: YOLOv5s with a bottleneck-transformer block."""

from typing import cast

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import DetectionModel, yaml_model_load

from detector.vocabulary import CLASSES

# What Ultralytics gives the rest of the network.
NORM_EPS, NORM_MOMENTUM = 1e-3, 0.03


class SelfAttention2d(nn.Module):
    """BoTNet's multi-head self-attention with relative row and column positions."""

    def __init__(self, channels: int, heads: int = 4, reach: int = 12) -> None:
        super().__init__()
        self.heads, self.reach = heads, reach
        self.qkv = nn.Conv2d(channels, 3 * channels, 1, bias=False)
        self.rows = nn.Parameter(0.02 * torch.randn(2 * reach + 1, channels // heads))
        self.columns = nn.Parameter(0.02 * torch.randn(2 * reach + 1, channels // heads))

    def offsets(self, table: Tensor, length: int) -> Tensor:
        """Embedding of every pair's offset; offsets past `reach` share one, so any size works."""
        at = torch.arange(length, device=table.device)
        return table[(at[None] - at[:, None]).clamp(-self.reach, self.reach) + self.reach]

    def forward(self, x: Tensor) -> Tensor:
        b, c, h, w = x.shape
        qkv = self.qkv(x).reshape(b, 3, self.heads, c // self.heads, h * w)
        q, k, v = qkv.transpose(-1, -2).unbind(1)
        grid = q.reshape(b * self.heads, h, w, -1)
        by_row = torch.einsum("nhwd,hid->nhwi", grid, self.offsets(self.rows, h))
        by_column = torch.einsum("nhwd,wjd->nhwj", grid, self.offsets(self.columns, w))
        position = (by_row[..., None] + by_column[..., None, :]).reshape(b, self.heads, h * w, -1)
        attention = ((q @ k.transpose(-1, -2) + position) * q.shape[-1] ** -0.5).softmax(-1)
        return (attention @ v).transpose(-1, -2).reshape(b, c, h, w)


class BoT(nn.Module):
    """Bottleneck transformer block: contract 4x, attend, expand, add."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        inner = channels // 4
        self.contract = Conv(channels, inner)
        self.attend = nn.Sequential(SelfAttention2d(inner), nn.BatchNorm2d(inner), nn.SiLU())
        self.expand = Conv(inner, channels, act=False)
        for norm in self.modules():
            if isinstance(norm, nn.BatchNorm2d):
                norm.eps, norm.momentum = NORM_EPS, NORM_MOMENTUM

    def forward(self, x: Tensor) -> Tensor:
        return x + self.expand(self.attend(self.contract(x)))


def stock_yolo() -> DetectionModel:
    return DetectionModel(yaml_model_load("yolov5s.yaml"), nc=len(CLASSES), verbose=False)


def yolo_bot() -> DetectionModel:
    """YOLOv5s with backbone layer 8 (C3) removed and BoT behind SPPF."""
    config = yaml_model_load("yolov5s.yaml")
    # Ultralytics builds only its own layers, so a placeholder keeps BoT's place in the graph.
    config["backbone"][8:] = [config["backbone"][9], [-1, 1, "nn.Identity", []]]
    model = DetectionModel(config, nc=len(CLASSES), verbose=False)
    layers, block = cast(nn.Sequential, model.model), BoT(512)
    block.i, block.f = layers[9].i, layers[9].f  # its index, and the layer that feeds it
    layers[9] = block
    return model


ARCHITECTURES = {"bot": yolo_bot, "stock": stock_yolo}
