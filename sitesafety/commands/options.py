"""Options that several subcommands have."""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path

lazy import django
lazy from django.db import Error as DatabaseError

from detector.vocabulary import CLASSES, IGNORE, Device, meaning_in
lazy from detector.runtimes import Runtime, open_runtime
lazy from detector.weights import models_in


def folder(text: str) -> Path:
    if (path := Path(text)).is_file():
        raise argparse.ArgumentTypeError(f"{text} is a file, not a folder")
    return path


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < inf:
            raise argparse.ArgumentTypeError("must be above 0")
        return value

    return number


def meaning(text: str) -> tuple[str, str]:
    if not (pair := meaning_in(text)):
        raise argparse.ArgumentTypeError(
            f"write NAME=CLASS, with one of {', '.join(CLASSES)}, or {IGNORE}"
        )
    return pair


def add_mapping(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--map",
        type=meaning,
        action="append",
        default=[],
        metavar="NAME=CLASS",
        help="what one of the data's class names means, such as head=no_helmet or cone=ignore",
    )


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


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="for the database, snapshots and key"
    )


def set_up_django(arguments: argparse.Namespace) -> None:
    """Only then can what uses the database be imported."""
    if "device" in arguments:
        os.environ["SITESAFETY_DEVICE"] = arguments.device
        os.environ["SITESAFETY_WEIGHTS_DIR"] = str(arguments.weights or "")
    if arguments.data_dir:
        os.environ["SITESAFETY_DATA_DIR"] = str(arguments.data_dir)
    try:
        django.setup()
    except OSError as error:
        raise SystemExit(f"The data folder cannot be used: {error}") from None


@contextmanager
def database_of(arguments: argparse.Namespace) -> Iterator[None]:
    set_up_django(arguments)
    try:
        yield
    except DatabaseError as error:
        raise SystemExit(
            f"The database cannot be used: {error}. `sitesafety doctor` says more."
        ) from None


def runtime(arguments: argparse.Namespace) -> Runtime:
    return open_runtime(arguments.device, models_in(arguments.weights))
