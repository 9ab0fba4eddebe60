"""Trains the shipped detector or pose network further, until a time is up.

python -m recipes.retrain detector|pose OUT.safetensors SECONDS PACK... [--teacher DINOV2_FOLDER]
DINOV2_FOLDER holds facebook/dinov2-small.
"""

import argparse
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import torch

from detector.networks.inference import loaded
from detector.networks.openpose import LightOpenPose
from detector.networks.yolo_bot import yolo_bot
from detector.packs import Labelled, read_packs
from detector.training.lessons import DetectorLesson, Lesson, PoseLesson
from detector.training.loop import Trainer, clock, save_weights
from detector.training.pixels import hold
from detector.training.plan import FROM_SCRATCH
from detector.weights import SHIPPED

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
DETECTOR_SIZE = 416 if DEVICE == "cuda" else 320
BATCH = {"detector": 128, "pose": 256} if DEVICE == "cuda" else {"detector": 16, "pose": 32}
LOADERS = 4 if DEVICE == "cuda" else 0
SPORTS_WEIGHT = 0.4  # those pictures label one person each, but in postures that no others show
GLOVES_WEIGHT = 1.6  # few pictures show any
REPORT_EVERY_STEPS = 500


def for_detector(images: Iterable[Labelled]) -> Iterator[Labelled]:
    for image in images:
        sports = SPORTS_WEIGHT if image.source.startswith("lsp") else 1
        gloves = GLOVES_WEIGHT if len(image.boxes.of("gloves")) else 1
        yield replace(image, weight=image.weight * sports * gloves)


def main() -> None:
    began_s = time.monotonic()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=BATCH)
    parser.add_argument("out", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("packs", type=Path, nargs="+")
    parser.add_argument("--teacher", type=Path)
    arguments = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    start, images = SHIPPED.weights[arguments.network], read_packs(arguments.packs)

    lesson: Lesson
    if arguments.network == "pose":
        lesson = PoseLesson(loaded(LightOpenPose(), start), start.size)
        images = (i for i in images if any(figure.joints is not None for figure in i.figures))
    else:
        network, images = loaded(yolo_bot(), start), for_detector(images)
        if arguments.teacher:
            from recipes.teacher import TaughtLesson

            lesson = TaughtLesson(network, DETECTOR_SIZE, arguments.teacher)
        else:
            lesson = DetectorLesson(network, DETECTOR_SIZE)

    def progress() -> Iterator[float]:
        yield 0  # this step compiles
        yield from clock(max(1, began_s + arguments.seconds - time.monotonic()))

    def save() -> None:
        save_weights(trainer.average, arguments.out, start.record | {"steps": str(trainer.steps)})

    trainer, held = (
        Trainer(lesson, FROM_SCRATCH[arguments.network], DEVICE, DEVICE == "cuda"),
        hold(images),
    )
    print(f"{len(held.images)} images held after {time.monotonic() - began_s:.0f} s", flush=True)
    for parts in trainer.run(held, progress(), BATCH[arguments.network], LOADERS):
        if trainer.steps % REPORT_EVERY_STEPS == 1:
            losses = " ".join(f"{part:.3f}" for part in parts.tolist())
            print(
                f"step {trainer.steps} at {time.monotonic() - began_s:.0f} s: {losses}", flush=True
            )
            save()
    save()


if __name__ == "__main__":
    main()
