"""Trains YOLOv5s from nothing, with or without BoT, once for each seed, and prints a line of scores each.

python -m recipes.ablation bot|stock VAL_PACK PACK... [--steps N] [--seeds N]
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from detector.evaluation.boxes import BoxScore
from detector.networks.yolo_bot import ARCHITECTURES
from detector.packs import read_pack, read_packs
from detector.runtimes.pytorch import pytorch_runtime
from detector.training.lessons import DetectorLesson
from detector.training.loop import Trainer, save_weights
from detector.training.pixels import hold
from detector.training.plan import FROM_SCRATCH
from detector.weights import Models

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
NO_WORKERS = "coco", "lsp", "lspet"
SIZE = 320
BATCH, LOADERS = (128, 4) if DEVICE == "cuda" else (4, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=ARCHITECTURES)
    parser.add_argument("val", type=Path)
    parser.add_argument("packs", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    held = hold(image for image in read_packs(arguments.packs) if image.source not in NO_WORKERS)
    for seed in range(arguments.seeds):
        torch.manual_seed(seed)
        network = ARCHITECTURES[arguments.architecture]()
        trainer = Trainer(
            DetectorLesson(network, SIZE), FROM_SCRATCH["detector"], DEVICE, DEVICE == "cuda"
        )
        torch.manual_seed(seed)  # again, so that both architectures see the same pictures
        torch.backends.cudnn.benchmark = True
        *_, last = trainer.run(held, np.linspace(0, 1, arguments.steps).tolist(), BATCH, LOADERS)
        torch.backends.cudnn.benchmark = False
        with TemporaryDirectory() as folder:
            record = {"size": str(SIZE), "architecture": arguments.architecture}
            save_weights(trainer.average, Path(folder, "detector.safetensors"), record)
            score = BoxScore(pytorch_runtime(Models(Path(folder)), DEVICE).detector)
        for image in read_pack(arguments.val):
            score.add(image)
        result = {
            "architecture": arguments.architecture,
            "seed": seed,
            "steps": trainer.steps,
            "parameters": sum(param.numel() for param in network.parameters()),
            "loss": round(last.sum().item(), 3),
            "ap50": {label: round(ap, 1) for label, ap in score.ap50().items()},
        }
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
