"""Analyse images, videos and folders, with no server and no database."""

import argparse
import json
import sys

lazy from tqdm import tqdm

from detector.rules import Rules
from detector.vocabulary import Item
from sitesafety.commands import options
lazy from detector.errors import Unreadable
lazy from sitesafety.analysis import inputs, summary
lazy from sitesafety.analysis.analyser import Analyser
lazy from sitesafety.analysis.progress import progress


def items(text: str) -> list[Item]:
    names = [name.strip().lower() for name in text.split(",") if name.strip()]
    if unknown := [name for name in names if name not in Item]:
        raise argparse.ArgumentTypeError(
            f"no such gear: {unknown[0]} (choose from {', '.join(Item)})"
        )
    return [item for item in Item if item in names]


def score(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError("a score lies between 0 and 1")
    return value


def seconds(text: str) -> float:
    if not (value := float(text)) > 0:
        raise argparse.ArgumentTypeError("must be more than 0")
    return value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="an image, a video or a folder")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    parser.add_argument(
        "--require",
        type=items,
        default=list(Item),
        metavar="ITEMS",
        help=f"the gear that people must wear (default: {','.join(Item)})",
    )
    parser.add_argument(
        "--min-score", type=score, metavar="S", help="ignore detections that score less"
    )
    parser.add_argument(
        "--out", type=options.folder, metavar="DIR", help="write marked pictures and joints here"
    )
    parser.add_argument("--show-faces", action="store_true", help="do not blur them in --out")
    parser.add_argument(
        "--down-after",
        type=seconds,
        default=Rules().down_after_s,
        metavar="SECONDS",
        help="how long someone may lie before a fall escalates or they count as down (default: %(default)s)",
    )
    options.add_networks(parser)


def complain(path: object, message: object) -> None:
    tqdm.write(f"{path}: {message}", sys.stderr)


def run(arguments: argparse.Namespace) -> int:
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
    rules = Rules(
        tuple(arguments.require), arguments.down_after, blur_faces=not arguments.show_faces
    )
    analyser = Analyser(options.runtime(arguments), rules, arguments.min_score, arguments.out)
    failed = False
    files = inputs.find(arguments.paths, skipping=arguments.out)
    with progress("Progress", len(files), "files") as advance:
        for done, file in enumerate(files, 1):
            try:
                result, warning = analyser.analyse(file)
            except (Unreadable, OSError) as error:
                complain(file.path, f"error: {inputs.reason(error, file)}")
                failed = True
                continue
            if warning:
                complain(file.path, f"warning: {warning}")
            tqdm.write(
                json.dumps(result) if arguments.json else summary.text(result, arguments.require)
            )
            sys.stdout.flush()
            advance(done)
    return int(failed)
