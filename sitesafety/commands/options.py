"""Options that several subcommands have."""

import argparse
import os

from detector.vocabulary import Device


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        type=Device,
        choices=list(Device),
        default=os.environ.get("SITESAFETY_DEVICE") or Device.AUTO,
        help="where the networks run (default: CUDA if there is a GPU, else the CPU)",
    )
