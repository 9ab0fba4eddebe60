"""Trains YOLOv5s from nothing, with or without BoT, once for each seed, and prints a line of scores each.

python -m recipes.ablation bot|stock VAL_PACK PACK... [--steps N] [--seeds N] [--small]
--small is for a CPU: it keeps the shipped layers that both share before they differ, and trains the rest.
"""

import argparse
import json
import time
import timeit
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from detector.evaluation.boxes import BoxScore
from detector.networks.inference import loaded
from detector.networks.yolo_bot import ARCHITECTURES, yolo_bot
from detector.packs import read_pack, read_packs
from detector.runtimes.pytorch import pytorch_runtime
from detector.training.lessons import DetectorLesson
from detector.training.loop import Trainer, save_weights
from detector.training.pixels import hold
from detector.training.plan import FROM_SCRATCH, Optimiser
from detector.weights import SHIPPED, Models

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
NO_WORKERS = "coco", "lsp", "lspet"
LOADERS = 4 if DEVICE == "cuda" else 0
# The input size, the batch and the optimiser.
FULL, SMALL = (320, 128, FROM_SCRATCH["detector"]), (256, 8, Optimiser("adamw", 1e-3, 0.05))
SHARED_LAYERS = 8


def borrow_backbone(network: Any) -> None:
    shipped: Any = loaded(yolo_bot(), SHIPPED.weights["detector"])
    for index in range(SHARED_LAYERS):
        network.model[index] = shipped.model[index].requires_grad_(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=ARCHITECTURES)
    parser.add_argument("val", type=Path)
    parser.add_argument("packs", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--small", action="store_true")
    arguments = parser.parse_args()
    size, batch, optimiser = SMALL if arguments.small else FULL
    held = hold(image for image in read_packs(arguments.packs) if image.source not in NO_WORKERS)
    for seed in range(arguments.seeds):
        torch.manual_seed(seed)
        network = ARCHITECTURES[arguments.architecture]()
        lesson = DetectorLesson(network, size)
        if arguments.small:
            borrow_backbone(network)
        trainer = Trainer(lesson, optimiser, DEVICE, DEVICE == "cuda")
        torch.manual_seed(seed)  # again, so that both architectures see the same pictures
        torch.backends.cudnn.benchmark = True
        began_s = time.monotonic()
        *_, last = trainer.run(held, np.linspace(0, 1, arguments.steps).tolist(), batch, LOADERS)
        torch.backends.cudnn.benchmark, seconds = False, round(time.monotonic() - began_s)
        with TemporaryDirectory() as folder:
            record = {"size": str(size), "architecture": arguments.architecture}
            save_weights(trainer.average, Path(folder, "detector.safetensors"), record)
            score = BoxScore(pytorch_runtime(Models(Path(folder)), DEVICE).detector)
        for image in read_pack(arguments.val):
            score.add(image)
        forward = partial(score.detector, [np.zeros((192, 320, 3), np.uint8)])
        result = {
            "architecture": arguments.architecture,
            "seed": seed,
            "steps": trainer.steps,
            "seconds": seconds,
            "ms_for_320x192": round(1000 * min(timeit.repeat(forward, number=1, repeat=50)), 1),
            "parameters": sum(param.numel() for param in network.parameters()),
            "loss": round(last.sum().item(), 3),
            "ap50": {label: round(ap, 1) for label, ap in score.ap50().items()},
        }
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
