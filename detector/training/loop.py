"""The steps of training, its schedule, and saving what it made."""

import copy
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader

from detector.errors import Unusable
from detector.training.lessons import Lesson
from detector.training.muon import Muon
from detector.training.pixels import Held, shares
from detector.training.plan import Optimiser

WARM_UP_STEPS, LONGEST_WARM_UP_SHARE, DECAYING_SHARE, LAST_RATE_SHARE = 200, 0.08, 0.7, 0.02
AVERAGED_STEPS = 500
SGD_MOMENTUM = 0.937
GPU_SHARE_FOR_PIXELS, PASSES_PER_SHARE = 0.4, 4


def clock(seconds: float) -> Iterator[float]:
    """The share of the time that has passed, until it is up."""
    began_s = time.monotonic()
    while (done := (time.monotonic() - began_s) / seconds) < 1:
        yield done


def floats(network: nn.Module) -> list[Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]


def optimizers(lesson: Lesson, settings: Optimiser) -> list[torch.optim.Optimizer]:
    """Only the matrices that mix channels decay."""
    learned = [param for param in lesson.parameters() if param.requires_grad]
    last = {param for layer in lesson.last_layers for param in layer.parameters()}
    mixes = {p for p in learned if p.ndim == 4 and p.shape[1] > 3} - last
    mixing, rest = ([p for p in learned if (p in mixes) == wanted] for wanted in (True, False))
    groups: list[dict[str, Any]] = [
        {"params": rest},
        {"params": mixing, "weight_decay": settings.weight_decay},
    ]
    if settings.name == "sgd":
        return [torch.optim.SGD(groups, settings.rate, SGD_MOMENTUM, nesterov=True)]
    muon = [Muon(mixing, settings.rate, settings.weight_decay)] if settings.name == "muon" else []
    groups = groups[:1] if muon else groups
    return [
        *muon,
        torch.optim.AdamW(groups, settings.rate, (0.9, 0.99), weight_decay=0, fused=True),
    ]


def room_for_pixels(device: str) -> int:
    """In bytes. On the CPU they stay in their file."""
    return (
        sys.maxsize if device == "cpu" else int(GPU_SHARE_FOR_PIXELS * torch.cuda.mem_get_info()[0])
    )


class Trainer:
    def __init__(
        self, lesson: Lesson, optimiser: Optimiser, device: str, compiled: bool = False
    ) -> None:
        self.lesson = lesson.to(device).to(memory_format=torch.channels_last)
        self.device, self.rate, self.steps = device, optimiser.rate, 0
        self.average = copy.deepcopy(lesson.network)  # over recent steps; it scores better
        self.draw = torch.compile(lesson.draw, dynamic=False, disable=not compiled)
        self.losses = torch.compile(lesson.forward, dynamic=False, disable=not compiled)
        self.learned = [param for param in lesson.parameters() if param.requires_grad]
        self.optimizers = optimizers(lesson, optimiser)

    def batches(self, held: Held, size: int, loaders: int) -> Iterator[tuple[Tensor, ...]]:
        def of(part: Held) -> Iterator[tuple[Tensor, ...]]:
            torch.manual_seed(int(torch.randint(2**62, ())))  # which the samples start from
            samples, on_gpu = self.lesson.samples(part), self.device != "cpu"
            for batch in DataLoader(samples, size, num_workers=loaders, pin_memory=on_gpu):
                yield self.draw(part.pixels, [t.to(self.device, non_blocking=True) for t in batch])

        if held.pixels.nbytes <= (room := room_for_pixels(self.device)):
            yield from of(replace(held, pixels=held.pixels.to(self.device)))
        else:
            for part in shares(held, self.device, room):
                yield from islice(of(part), ceil(PASSES_PER_SHARE * len(part.images) / size))

    def run(
        self, held: Held, progress: Iterable[float], batch_size: int, loaders: int = 0
    ) -> Iterator[Tensor]:
        """Takes a step at each share of the schedule, and yields the parts of its loss."""
        averaged, live = floats(self.average), floats(self.lesson.network)
        for batch, done in zip(self.batches(held, batch_size, loaders), progress, strict=False):
            self.steps += 1
            self.set_rate(done)
            parts = self.losses(*batch)
            parts.sum().backward()
            nn.utils.clip_grad_norm_(self.learned, self.lesson.steepest)
            for optimizer in self.optimizers:
                optimizer.step()
                optimizer.zero_grad()
            torch._foreach_lerp_(averaged, live, max(1 / AVERAGED_STEPS, 10 / (self.steps + 9)))
            yield parts.detach()

    def set_rate(self, done: float) -> None:
        warmth = min(1, max(self.steps / WARM_UP_STEPS, done / LONGEST_WARM_UP_SHARE))
        decay = max(LAST_RATE_SHARE, min(1, (1 - done) / DECAYING_SHARE))
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = self.rate * warmth * decay

    def stateful(self) -> list[Any]:
        return [self.lesson.network, self.average, *self.optimizers]


def save_weights(network: nn.Module, path: Path, record: dict[str, str]) -> None:
    """Whole or not at all, and never diverged ones. Matrices go as float16."""
    state = network.state_dict().items()
    tensors = {name: (t.half() if t.ndim > 1 else t).cpu().contiguous() for name, t in state}
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise Unusable("Training diverged. Start it again with a lower --rate.")
    save_file(tensors, path.with_suffix(".part"), record)
    path.with_suffix(".part").replace(path)
