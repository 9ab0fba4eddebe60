"""Options that several subcommands have."""

import argparse
import os
from pathlib import Path

from detector.vocabulary import Device
lazy from detector.runtimes import Runtime, open_runtime
lazy from detector.weights import models_in


def folder(text: str) -> Path:
    if (path := Path(text)).is_file():
        raise argparse.ArgumentTypeError(f"{text} is a file, not a folder")
    return path


def add_networks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        type=Device,
        choices=list(Device),
        default=os.environ.get("SITESAFETY_DEVICE") or Device.AUTO,
        help="where the networks run (default: CUDA if there is a GPU, else the CPU)",
    )
    parser.add_argument(
        "--weights",
        type=Path,
        default=os.environ.get("SITESAFETY_WEIGHTS_DIR") or None,
        metavar="DIR",
        help="a folder of weights to use instead of the shipped ones",
    )


def runtime(arguments: argparse.Namespace) -> Runtime:
    return open_runtime(arguments.device, models_in(arguments.weights))
