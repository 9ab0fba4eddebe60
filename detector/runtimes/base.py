"""What the pipeline needs from a device."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from detector.types import Floats, Picture
from detector.weights import Models


@dataclass(frozen=True)
class Network:
    """One of the networks of `detector.networks.inference`, ready on a device."""

    forward: Callable[[Picture], Floats]
    size: int
    batch_limit: int

    def __call__(self, pictures: Sequence[Picture]) -> list[Floats]:
        """An output per picture. Pictures of one shape, whatever their camera, share a batch."""
        by_shape = defaultdict(list)
        for index, picture in enumerate(pictures):
            by_shape[picture.shape].append(index)
        outputs: dict[int, Floats] = {}
        for indices in by_shape.values():
            for batch in batched(indices, self.batch_limit):
                results = self.forward(np.stack([pictures[index] for index in batch]))
                outputs.update(zip(batch, results, strict=True))
        return [outputs[index] for index in range(len(pictures))]


@dataclass(frozen=True)
class Runtime:
    description: str
    models: Models
    detector: Network
    pose: Network
    verifier: Network
