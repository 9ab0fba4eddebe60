"""PyTorch: half precision on CUDA. On the CPU it is the full-precision reference."""

import torch
from torch import nn

from detector.networks.inference import MODULES
from detector.runtimes.base import Network, Runtime
from detector.runtimes.cuda_graphs import Graphs
from detector.types import Floats, Picture
from detector.weights import Models

BATCH_LIMIT = 64


def pytorch_runtime(models: Models, device: str, half: bool | None = None) -> Runtime:
    on_gpu = device == "cuda"
    half = on_gpu if half is None else half

    def load(module: nn.Module, size: int) -> Network:
        module.to(device, torch.float16 if half else torch.float32)
        module.to(memory_format=torch.channels_last)  # as the pictures are
        run = Graphs(module) if on_gpu else module

        @torch.inference_mode()
        def forward(pictures: Picture) -> Floats:
            return run(torch.from_numpy(pictures)).float().cpu().numpy()

        return Network(forward, size, BATCH_LIMIT)

    hardware = torch.cuda.get_device_name() if on_gpu else "CPU"
    networks = {
        name: load(MODULES[name](weights), weights.size) for name, weights in models.weights.items()
    }
    return Runtime(f"{hardware} (PyTorch, {'f16' if half else 'f32'})", models, **networks)
