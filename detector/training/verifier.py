"""Trains the verifier within a time budget, on the crops that `verifier_samples` cut.

python -m detector.training.verifier SAMPLES START OUT.safetensors SECONDS
START is a verifier to train further, or the safetensors file of timm/resnet18.a1_in1k.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from detector.networks.verifier import Verifier
from detector.training import verifier_samples
from detector.training.augmentation import camera_effects, reframed
from detector.training.loop import clock, save_weights
from detector.training.pixels import mixed_precision
from detector.vocabulary import QUESTIONS, Answer
from detector.weights import Weights

SIZE, PEAK_RATE = 80, 8e-4
BATCH = 512 if torch.cuda.is_available() else 64
WARM_UP_STEPS, SAVE_EVERY_STEPS = 60, 200
CONTEXTS = (1.02, 1.7)
# Per question: its share of a batch, and the share of its crops that may lie at any angle.
SHARES = torch.tensor([0.28, 0.19, 0.25, 0.1, 0.18])
ANY_ANGLE = torch.tensor([0.2, 0.05, 0.7, 0.05, 0.05])
NEITHER_IN_GEAR = 0.4  # against 1 for worn and for bare


class Samples:
    def __init__(self, folder: Path) -> None:
        rows = [
            tuple(json.loads(line)) for line in (folder / "labels.jsonl").read_text().splitlines()
        ]
        side = verifier_samples.SIZE
        self.pixels = np.memmap(
            folder / "crops.u8", np.uint8, "r", shape=(len(rows), side, side, 3)
        )
        self.questions = torch.tensor([QUESTIONS.index(question) for question, _, _ in rows])
        self.answers = torch.tensor([answer for _, answer, _ in rows])
        # By the root of a source's size, or the largest would teach its looks for the answer.
        sizes, roots = Counter(rows), defaultdict[tuple[str, int], float](float)
        for (question, answer, _), size in sizes.items():
            roots[question, answer] += math.sqrt(size)
        odds = torch.tensor([1 / math.sqrt(sizes[row]) / roots[row[0], row[1]] for row in rows])
        rare = (self.questions > 0) & (self.answers == Answer.NEITHER)
        self.odds = odds * SHARES[self.questions] * torch.where(rare, NEITHER_IN_GEAR, 1)

    def batch(self, device: str) -> tuple[Tensor, Tensor, Tensor]:
        picks = torch.multinomial(self.odds, BATCH, replacement=True)
        questions = self.questions[picks]
        images = torch.from_numpy(self.pixels[picks.numpy()]).to(device).permute(0, 3, 1, 2) / 255
        zoom = torch.empty(BATCH).uniform_(*CONTEXTS) / verifier_samples.CONTEXT
        any_angle = torch.rand(BATCH) < ANY_ANGLE[questions]
        radians = torch.where(any_angle, torch.rand(BATCH) * math.tau, torch.randn(BATCH) * 0.15)
        images = camera_effects(reframed(images, SIZE, zoom, radians, shift=0.1))
        return images, questions.to(device), self.answers[picks].to(device)


def train(model: Verifier, samples: Samples, progress: Iterable[float]) -> Iterator[float]:
    """Takes a step at each share of the schedule, and yields its loss."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model.to(device).to(memory_format=torch.channels_last).train()
    model.features.get_submodule("conv1").requires_grad_(False)
    model.features.get_submodule("bn1").requires_grad_(False)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    for step, done in enumerate(progress, 1):
        optimizer.param_groups[0]["lr"] = PEAK_RATE * min(step / WARM_UP_STEPS, 1 - done)
        images, questions, answers = samples.batch(device)
        with mixed_precision(images):
            logits = model(images)[torch.arange(BATCH), questions]
        loss = F.cross_entropy(logits.float(), answers, label_smoothing=0.03)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        yield loss.item()


def save(model: Verifier, path: Path, steps: int) -> None:
    record = {"size": str(SIZE), "questions": ",".join(QUESTIONS), "steps": str(steps)}
    save_weights(model, path, record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("samples", "start", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("seconds", type=float)
    arguments = parser.parse_args()
    model, tensors = Verifier(), load_file(arguments.start)
    if steps := int(Weights(arguments.start).record.get("steps", 0)):
        model.load_state_dict(tensors)
    else:
        model.features.load_state_dict({key: tensors[key] for key in model.features.state_dict()})
    losses = train(model, Samples(arguments.samples), clock(arguments.seconds))
    for recent in batched(losses, SAVE_EVERY_STEPS):
        steps += len(recent)
        save(model, arguments.out, steps)
        print(f"step {steps}: loss {np.mean(recent):.3f}", flush=True)


if __name__ == "__main__":
    main()
