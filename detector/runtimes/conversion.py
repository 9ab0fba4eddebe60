"""Converts networks to OpenVINO's format: conversion.py (NETWORK WEIGHTS OUT.xml)..."""

import sys
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import openvino as ov
import torch
from torch.export import Dim

from detector.cache import checksum
from detector.errors import Unusable
from detector.networks.inference import MODULES
from detector.runtimes.quantisation import quantise
from detector.runtimes.samples import samples
from detector.weights import Weights

# The pose network's depthwise layers gain nothing from integers.
QUANTISED = ("detector", "verifier")
FREE_AXES = {"detector": (1, 2), "pose": (2,), "verifier": ()}
LARGEST_SAMPLE_PX = 192


def convert(name: str, weights: Weights, path: Path) -> None:
    example = torch.zeros(2, weights.size, weights.size, 3, dtype=torch.uint8)
    free_axes = FREE_AXES[name]
    shapes = [dict.fromkeys((0, *free_axes), Dim.AUTO)]
    model = ov.convert_model(
        torch.export.export(MODULES[name](weights), (example,), dynamic_shapes=shapes)
    )
    model.reshape([1, *(-1 if axis in free_axes else weights.size for axis in (1, 2)), 3])
    if name in QUANTISED:
        quantise(model, list(samples(min(weights.size, LARGEST_SAMPLE_PX))))
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        ov.save_model(model, draft, compress_to_fp16=False)
        draft.with_suffix(".sha256").write_text(checksum(draft))
        for suffix in (".bin", ".xml", ".sha256"):
            draft.with_suffix(suffix).replace(path.with_suffix(suffix))


if __name__ == "__main__":
    try:
        for network, source, target in batched(sys.argv[1:], 3):
            convert(network, Weights(Path(source)), Path(target))
    except Unusable as error:
        sys.exit(str(error))
