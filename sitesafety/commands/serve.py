"""Run the dashboard and, unless REDIS_URL is set, the worker with it."""

import argparse

from sitesafety.commands import options
lazy from sitesafety.server import serve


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
    options.add_data_dir(parser)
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
    options.set_up_django(arguments)
    return serve(arguments.host, arguments.port, arguments.camera, demo=arguments.demo)
