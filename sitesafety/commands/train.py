"""Train the detector or the pose network on labelled images, by default from the shipped weights."""

import argparse
import signal
from dataclasses import replace
from pathlib import Path

from detector.errors import Unusable
from detector.training import plan
from sitesafety.commands import options
lazy from detector.runtimes import runs_on_cuda
lazy from detector.weights import Weights, models_in
lazy from sitesafety.analysis.training import Order, train

SIZES = range(96, 1281, 32)


def input_size(text: str) -> int:
    if not text.isdecimal() or int(text) not in SIZES:
        raise argparse.ArgumentTypeError(f"must be a multiple of 32 from {SIZES[0]} to {SIZES[-1]}")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("network", choices=plan.BATCH)
    add(
        "path",
        type=Path,
        metavar="DATA",
        help="a data.yaml, VOC folder, COCO JSON, pack, or zip of one",
    )
    add(
        "--out",
        type=options.folder,
        required=True,
        metavar="DIR",
        help="a new folder for the weights",
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--seconds",
        type=options.positive(float),
        metavar="N",
        help=f"for the steps, without reading and scoring (default: {plan.DEFAULT_SECONDS})",
    )
    length.add_argument("--epochs", type=options.positive(int), metavar="N")
    add(
        "--val",
        type=Path,
        metavar="DATA",
        help="to score on (default: DATA's own, or every tenth image)",
    )
    options.add_mapping(parser)
    add("--from-scratch", action="store_true", help="start from random weights")
    add("--architecture", choices=("bot", "stock"), help="YOLOv5s with BoT, or without")
    add("--preset", choices=plan.PRESETS, help="the detector's settings in Shi et al.")
    add("--size", type=input_size, metavar="PX", help="of the input (default: that of the weights)")
    add("--batch", type=options.positive(int), metavar="N")
    add("--rate", type=options.positive(float), metavar="R", help="the highest learning rate")
    add("--seed", type=int, metavar="N")
    options.add_networks(parser)


def plan_of(given: argparse.Namespace, start: Weights, *, on_gpu: bool) -> plan.Plan:
    if given.network == "pose" and (given.preset or given.architecture):
        raise Unusable("--preset and --architecture are for the detector.")
    made = plan.PRESETS.get(given.preset) or replace(
        plan.usual(given.network, start.size, from_scratch=given.from_scratch, on_gpu=on_gpu),
        architecture=start.architecture,
    )
    named = {name: getattr(given, name) for name in ("architecture", "size", "batch", "seed")}
    made = replace(made, **{name: value for name, value in named.items() if value is not None})
    if given.seconds or given.epochs:
        made = replace(made, seconds=given.seconds, epochs=given.epochs)
    if made.architecture != start.architecture and not made.from_scratch:
        raise Unusable(f"The starting weights are not {made.architecture}. Add --from-scratch.")
    return replace(made, optimiser=replace(made.optimiser, rate=given.rate or made.optimiser.rate))


def run(arguments: argparse.Namespace) -> int:
    start, on_gpu = models_in(arguments.weights), runs_on_cuda(arguments.device)
    made = plan_of(arguments, start.weights[arguments.network], on_gpu=on_gpu)
    for number in (signal.SIGINT, signal.SIGTERM):  # both leave a checkpoint
        signal.signal(number, signal.default_int_handler)
    device = "cuda" if on_gpu else "cpu"
    train(
        Order(
            made, start, device, arguments.path, arguments.val, dict(arguments.map), arguments.out
        )
    )
    return 0
