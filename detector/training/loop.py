"""The steps of training, its schedule, and saving what it made."""

import copy
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader

from detector.training.lessons import Lesson
from detector.training.muon import Muon
from detector.training.pixels import Held

WARM_UP_STEPS, DECAYING_SHARE, LAST_RATE_SHARE = 200, 0.7, 0.02
AVERAGED_STEPS = 500


def clock(seconds: float) -> Iterator[float]:
    """The share of the time that has passed, until it is up."""
    began_s = time.monotonic()
    while (done := (time.monotonic() - began_s) / seconds) < 1:
        yield done


def floats(network: nn.Module) -> list[Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]


class Trainer:
    def __init__(self, lesson: Lesson, device: str, compiled: bool = False) -> None:
        self.lesson = lesson.to(device).to(memory_format=torch.channels_last).train()
        self.device, self.steps = device, 0
        self.average = copy.deepcopy(lesson.network)  # over recent steps; it scores better
        self.draw = torch.compile(lesson.draw, dynamic=False, disable=not compiled)
        self.losses = torch.compile(lesson.forward, dynamic=False, disable=not compiled)
        self.learned = [param for param in lesson.parameters() if param.requires_grad]
        last = {param for layer in lesson.last_layers for param in layer.parameters()}
        mixing = {p for p in self.learned if p.ndim == 4 and p.shape[1] > 3} - last
        rest = [param for param in self.learned if param not in mixing]
        self.optimizers = [
            Muon((p for p in self.learned if p in mixing), lesson.rate, lesson.weight_decay),
            torch.optim.AdamW(rest, lesson.rate, (0.9, 0.99), weight_decay=0, fused=True),
        ]

    def run(
        self, held: Held, progress: Iterable[float], batch_size: int, loaders: int = 0
    ) -> Iterator[Tensor]:
        """Takes a step at each share of the schedule, and yields the parts of its loss."""
        samples, on_gpu = self.lesson.samples(held), self.device != "cpu"
        batches = DataLoader(samples, batch_size, num_workers=loaders, pin_memory=on_gpu)
        averaged, live = floats(self.average), floats(self.lesson.network)
        for batch, done in zip(batches, progress, strict=False):
            self.steps += 1
            self.set_rate(done)
            batch = [tensor.to(self.device, non_blocking=True) for tensor in batch]
            parts = self.losses(*self.draw(held.pixels, batch))
            parts.sum().backward()
            nn.utils.clip_grad_norm_(self.learned, self.lesson.steepest)
            for optimizer in self.optimizers:
                optimizer.step()
                optimizer.zero_grad()
            torch._foreach_lerp_(averaged, live, max(1 / AVERAGED_STEPS, 10 / (self.steps + 9)))
            yield parts.detach()

    def set_rate(self, done: float) -> None:
        decay = max(LAST_RATE_SHARE, min(1, (1 - done) / DECAYING_SHARE))
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = self.lesson.rate * min(1, self.steps / WARM_UP_STEPS) * decay


def save_weights(network: nn.Module, path: Path, record: dict[str, str]) -> None:
    """Whole or not at all, and never diverged ones. Matrices go as float16."""
    state = network.state_dict().items()
    tensors = {name: (t.half() if t.ndim > 1 else t).cpu().contiguous() for name, t in state}
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise FloatingPointError("training diverged")
    save_file(tensors, path.with_suffix(".part"), record)
    path.with_suffix(".part").replace(path)
