import numpy as np
from safetensors.numpy import load_file, save

from detector.weights import SHIPPED


def altered(network="pose", change=lambda tensors: None, **record):
    """The bytes of a shipped file with another record, and so another digest."""
    weights = SHIPPED.weights[network]
    change(tensors := {name: np.array(tensor) for name, tensor in load_file(weights.path).items()})
    return save(tensors, weights.record | {"note": "retrained"} | record)
