"""Converts both networks to OpenVINO's format: conversion.py DETECTOR POSE FOLDER."""

import sys
from pathlib import Path

import openvino as ov
import torch
from torch import nn
from torch.export import Dim

from detector.networks.inference import DetectorInference, PoseInference
from detector.weights import Weights


def convert(module: nn.Module, size: int, path: Path, *, any_size: bool) -> None:
    example = torch.zeros(2, size, size, 3, dtype=torch.uint8)
    free_axes = (0, 1, 2) if any_size else (0,)
    program = torch.export.export(
        module, (example,), dynamic_shapes=[dict.fromkeys(free_axes, Dim.AUTO)]
    )
    model = ov.convert_model(program)
    model.reshape(
        [-1 if axis in free_axes else length for axis, length in enumerate(example.shape)]
    )
    ov.save_model(model, path, compress_to_fp16=False)


def main(detector_path: Path, pose_path: Path, folder: Path) -> None:
    detector, pose = Weights(detector_path), Weights(pose_path)
    convert(DetectorInference(detector), detector.size, folder / "detector.xml", any_size=True)
    convert(PoseInference(pose), pose.size, folder / "pose.xml", any_size=False)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
