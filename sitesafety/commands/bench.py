"""Say how many cameras this machine holds, by timing it on composed scenes or on your own recordings."""

import argparse
import json
from pathlib import Path

from sitesafety.commands import options
lazy from detector.errors import Unreadable
lazy from detector.pipeline import Pipeline
lazy from sitesafety.analysis import capacity, tables
lazy from sitesafety.analysis.progress import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "videos", nargs="*", type=Path, metavar="VIDEO", help="a recording from one of your cameras"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as one line of JSON")
    options.add_networks(parser)


def run(arguments: argparse.Namespace) -> int:
    pipeline, found = Pipeline(options.runtime(arguments)), {}
    recordings = {str(path): lambda path=path: path for path in arguments.videos}
    for name, video in counted((recordings or capacity.COMPOSED).items(), "videos"):
        try:
            found[name] = capacity.measure(pipeline, video())
        except Unreadable as error:
            raise SystemExit(f"{name}: error: {error}") from None
    result = {"runtime": pipeline.runtime.description, "cores": capacity.CORES, "videos": found}
    print(json.dumps(result) if arguments.json else tables.capacity(result))
    return 0
