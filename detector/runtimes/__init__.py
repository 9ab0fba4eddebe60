"""Runs the networks on a device. Each runtime is imported only when it is chosen."""

import ctypes

from detector.errors import Unusable
from detector.runtimes.base import Network, Runtime
from detector.vocabulary import Device
from detector.weights import SHIPPED, Models

__all__ = ["Network", "Runtime", "open_runtime", "runs_on_cuda"]


def cuda_is_usable() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")  # spares machines with no driver the import of torch
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def runs_on_cuda(device: Device) -> bool:
    if (is_usable := device != Device.CPU and cuda_is_usable()) or device != Device.CUDA:
        return is_usable
    raise Unusable(
        "CUDA was asked for, but no usable NVIDIA GPU was found. "
        "Check the driver with nvidia-smi, or set the device to cpu."
    )


def open_runtime(device: Device = Device.AUTO, models: Models = SHIPPED) -> Runtime:
    if runs_on_cuda(device):
        from detector.runtimes.pytorch import pytorch_runtime

        return pytorch_runtime(models, "cuda")
    from detector.runtimes.openvino import openvino_runtime

    return openvino_runtime(models)
