"""Run the dashboard and, unless REDIS_URL is set, the worker with it."""

import argparse
import os
from pathlib import Path

lazy import django

from sitesafety.commands import options


def port(text: str) -> int:
    if not 0 <= (number := int(text)) <= 65535:
        raise argparse.ArgumentTypeError("a port lies between 0 and 65535")
    return number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="address to listen on (default: %(default)s)"
    )
    parser.add_argument(
        "--port", type=port, default=8000, metavar="N", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="for the database, snapshots and key"
    )
    parser.add_argument("--demo", action="store_true", help="add two demo cameras for this run")
    parser.add_argument(
        "--camera",
        action="append",
        default=[],
        metavar="URL_OR_FILE",
        help="register a stream, or a video file to play in a loop (repeatable)",
    )
    options.add_networks(parser)


def run(arguments: argparse.Namespace) -> int:
    os.environ["SITESAFETY_DEVICE"] = arguments.device
    os.environ["SITESAFETY_WEIGHTS_DIR"] = str(arguments.weights or "")
    if arguments.data_dir:
        os.environ["SITESAFETY_DATA_DIR"] = str(arguments.data_dir)
    try:
        django.setup()
    except OSError as error:
        raise SystemExit(f"The data folder cannot be used: {error}") from None

    from sitesafety.server import serve  # its models need Django set up

    return serve(arguments.host, arguments.port, arguments.camera, demo=arguments.demo)
