"""Checks a file of weights that someone sent, by its header and its numbers. Nothing in it is run."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from detector.errors import Unreadable
from detector.vocabulary import CLASSES
from detector.weights import SHIPPED, Weights

SIZES = range(64, 1281, 32)
NOT_SAFETENSORS = "not a safetensors file"
NO_NETWORK = "its tensors fit neither the detector nor the pose network"
NO_SIZE = "it does not state an input size from 64 to 1280 that is a multiple of 32"
OTHER_CLASSES = "it was trained for other classes"
NOT_FINITE = "some of its numbers are infinite or undefined"
KINDS = {"F16", "F32", "I64"}


def shapes_in(path: Path) -> dict[str, list[int]]:
    with safe_open(path, "numpy") as file:
        slices = {name: file.get_slice(name) for name in file.keys()}  # noqa: SIM118
        if not KINDS.issuperset(each.get_dtype() for each in slices.values()):
            raise Unreadable(NO_NETWORK)
        return {name: each.get_shape() for name, each in slices.items()}


def network_in(path: Path) -> str:
    """Which network it is for. Only loading proves that a stock detector fits, since none is shipped."""
    try:
        shapes, weights = shapes_in(path), Weights(path)
    except SafetensorError:
        raise Unreadable(NOT_SAFETENSORS) from None
    fitting = [n for n in ("detector", "pose") if shapes == shapes_in(SHIPPED.weights[n].path)]
    if not (fitting := ["detector"] if weights.architecture == "stock" else fitting):
        raise Unreadable(NO_NETWORK)
    if weights.record.get("size", "") not in map(str, SIZES):
        raise Unreadable(NO_SIZE)
    if weights.record.get("classes", ours := ",".join(CLASSES)) != ours:
        raise Unreadable(OTHER_CLASSES)
    with safe_open(path, "numpy") as file:
        if not all(np.isfinite(file.get_tensor(name)).all() for name in shapes):
            raise Unreadable(NOT_FINITE)
    return fitting[0]
