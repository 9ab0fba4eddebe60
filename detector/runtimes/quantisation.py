"""Makes a converted network's convolutions run in 8-bit integers.

NNCF would do this, but it needs the `ninja` build tool, whose module has the same name as django-ninja's.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from detector.types import Picture

# These only move values about, so what goes into them can be rounded already.
MOVERS = ("Concat", "MaxPool", "Interpolate")
MIN_CHANNELS = 32  # narrower layers give the outputs, which rounding would blur
# With all 8 bits, pairs of products would overflow on processors without VNNI.
LARGEST_WEIGHT = 63
SPARED_SHARE = 1e-5  # of a tensor's values, at the top of its range


def sources(output: Any) -> Iterator[Any]:
    node = output.get_node()
    if (kind := node.get_type_name()) not in MOVERS:
        yield output
        return
    for each in node.input_values() if kind == "Concat" else node.input_values()[:1]:
        yield from sources(each)


def ranges(model: ov.Model, tensors: list[Any], pictures: Sequence[Picture]) -> np.ndarray:
    """The lowest and the highest value of each."""
    probe = ov.Model([ops.result(tensor) for tensor in tensors], model.get_parameters()).clone()
    exact = ov.Core().compile_model(probe, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    seen = [
        [
            (values.min(), np.quantile(values, 1 - SPARED_SHARE))
            for values in exact(picture[None]).to_tuple()
        ]
        for picture in pictures
    ]
    return np.c_[np.min(seen, 0)[:, 0], np.max(seen, 0)[:, 1]]


def round_values(tensor: Any, low: float, high: float) -> None:
    """To 256 levels, of which one is exactly zero, as padding needs."""
    step = max(high - min(low, 0), 1e-6) / 254
    low = step * np.floor(min(low, 0) / step)
    ends = [np.float32(low), np.float32(low + 255 * step)]
    users, rounded = tensor.get_target_inputs(), ops.fake_quantize(tensor, *ends, *ends, 256)
    for user in users:
        user.replace_source_output(rounded.output(0))


def round_weights(convolution: Any) -> None:
    weights = convolution.input_value(1).get_node().get_data()
    step = np.abs(weights).max((1, 2, 3), keepdims=True).clip(1e-12) / LARGEST_WEIGHT
    whole = ops.convert(ops.constant(np.rint(weights / step).astype(np.int8)), "f32")
    convolution.input(1).replace_source_output(ops.multiply(whole, step).output(0))


def quantise(model: ov.Model, pictures: Sequence[Picture]) -> None:
    """In place. Each tensor's range is what these pictures give."""
    convolutions = [
        node
        for node in model.get_ordered_ops()
        if node.get_type_name() == "Convolution"
        and node.get_input_partial_shape(1)[0].get_length() >= MIN_CHANNELS
    ]
    # Tensors that are joined must share one range.
    groups: dict[Any, set[Any]] = defaultdict(set)
    for convolution in convolutions:
        joined = set(sources(convolution.input_value(0)))
        joined = joined.union(*(groups[tensor] for tensor in joined))
        groups.update(dict.fromkeys(joined, joined))
    seen = dict(zip(groups, ranges(model, list(groups), pictures), strict=True))
    for tensor, group in groups.items():
        ends = np.array([seen[each] for each in group])
        round_values(tensor, ends.min(), ends.max())
    for convolution in convolutions:
        round_weights(convolution)
    model.validate_nodes_and_infer_types()
