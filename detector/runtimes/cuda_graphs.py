"""Replays a network's kernels from CUDA graphs: launching them one by one takes longer than they run."""

from collections.abc import Callable

import torch
from torch import Tensor

WARM_UP_RUNS = 2


class Graphs:
    """One for each shape of picture and each batch size that is a power of two, made when first needed."""

    def __init__(self, network: Callable[[Tensor], Tensor]) -> None:
        self.network, self.stream = network, torch.cuda.Stream()
        self.pool = torch.cuda.graph_pool_handle()  # shared, since only one runs at a time
        self.captured: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, Tensor, Tensor]] = {}

    def capture(self, shape: tuple[int, ...]) -> tuple[torch.cuda.CUDAGraph, Tensor, Tensor]:
        graph, pictures = (
            torch.cuda.CUDAGraph(),
            torch.zeros(shape, dtype=torch.uint8, device="cuda"),
        )
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            for _ in range(WARM_UP_RUNS):
                self.network(pictures)
        # Another thread may be loading the next weights meanwhile.
        with torch.cuda.graph(graph, self.pool, self.stream, capture_error_mode="thread_local"):
            return graph, pictures, self.network(pictures)

    def __call__(self, pictures: Tensor) -> Tensor:
        """The result holds until the next call."""
        count = len(pictures)
        shape = 1 << (count - 1).bit_length(), *pictures.shape[1:]
        if shape not in self.captured:
            self.captured[shape] = self.capture(shape)
        graph, inputs, outputs = self.captured[shape]
        inputs[:count].copy_(pictures)
        graph.replay()
        return outputs[:count]
