"""The `sitesafety` command. What is not one of its own subcommands goes to Django."""

import argparse
import os
import signal
import sys
from importlib.metadata import version

lazy from django.core.management import execute_from_command_line

from detector.errors import Unreadable, Unusable
from sitesafety.commands import (
    analyze,
    backup,
    bench,
    calibrate,
    doctor,
    evaluate,
    health,
    restore,
    serve,
    train,
)

COMMANDS = {
    "serve": serve,
    "analyze": analyze,
    "evaluate": evaluate,
    "calibrate": calibrate,
    "train": train,
    "bench": bench,
    "doctor": doctor,
    "backup": backup,
    "restore": restore,
    "health": health,
}
EPILOG = """Django's commands work too, such as `changepassword USER` and `createsuperuser`;
`help --commands` lists them."""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "sitesafety",
        description="Watches site cameras for missing protective gear and for falls.",
        epilog=EPILOG,
    )
    parser.add_argument("--version", action="version", version=version("sitesafety"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
    return parser


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sitesafety.settings")
    match sys.argv[1:]:
        case [] | ["help"]:
            build_parser().print_help()
        case ["help", name] if name in COMMANDS:
            build_parser().parse_args([name, "--help"])
        case [name, *_] if name in COMMANDS or name.startswith("-"):
            arguments = build_parser().parse_args()
            try:
                sys.exit(arguments.run(arguments))
            except KeyboardInterrupt:
                sys.exit(128 + signal.SIGINT)
            except BrokenPipeError:  # as under `| head`
                os._exit(128 + signal.SIGPIPE)
            except Unusable as error:
                sys.exit(str(error))
            except Unreadable as error:
                sys.exit(f"{arguments.path}: error: {error}")
            except OSError as error:
                sys.exit(
                    f"{error.filename}: error: {error.strerror}" if error.filename else str(error)
                )
        case _:
            execute_from_command_line()
