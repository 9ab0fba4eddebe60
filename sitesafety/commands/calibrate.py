"""Fit each check's thresholds on labelled images, and store them with the weights."""

import argparse
from pathlib import Path

from sitesafety.commands import options
lazy from detector.datasets import open_data
lazy from detector.errors import Unreadable
lazy from detector.evaluation.images import score_images
lazy from detector.pipeline import Pipeline
lazy from detector.ppe.calibration import FILE, UNCALIBRATED
lazy from sitesafety.analysis import tables
lazy from sitesafety.analysis.progress import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="DATA")
    options.add_mapping(parser)
    options.add_networks(parser)


def run(arguments: argparse.Namespace) -> int:
    runtime = options.runtime(arguments)
    with open_data(arguments.path, dict(arguments.map)) as data:
        scores, calibration = score_images(
            Pipeline(runtime, UNCALIBRATED), counted(data.to_score, "images")
        )
    if not any(check.due for check in calibration.checks.values()):
        raise Unreadable("nobody in it is labelled as missing any gear")
    calibration.save(runtime.models)
    print(f"{tables.fitted(scores)}\n\nStored in {runtime.models.folder / FILE}")
    return 0
