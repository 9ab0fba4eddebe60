"""Score weights on labelled images, or on a folder of clips with a labels.csv."""

import argparse
import json
import sys
from pathlib import Path

from sitesafety.commands import options
lazy from detector.datasets import open_data
lazy from detector.datasets.entries import IMAGE_SUFFIXES, files_in
lazy from detector.errors import Unreadable, Unusable
lazy from detector.evaluation import clips, images, labels, plots, replays
lazy from detector.pipeline import Pipeline
lazy from detector.ppe.calibration import UNCALIBRATED
lazy from sitesafety.analysis import tables
lazy from sitesafety.analysis.progress import counted
lazy from sitesafety.analysis.records import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="DATA_OR_CLIPS")
    parser.add_argument("--json", action="store_true", help="print the scores as one line of JSON")
    parser.add_argument(
        "--out", type=options.folder, metavar="DIR", help="write the scores and their plot here"
    )
    parser.add_argument(
        "--variants", action="store_true", help="also score smaller people, or altered clips"
    )
    options.add_mapping(parser)
    options.add_networks(parser)


def score_data(pipeline: Pipeline, given: argparse.Namespace) -> Record:
    with open_data(given.path, dict(given.map)) as data:
        if data.classes:
            print(tables.mapping(data.classes), file=sys.stderr)
        scores, calibration = images.score_images(pipeline, counted(data.to_score, "images"))
        if given.variants:
            scores["by_size"] = images.score_by_size(
                pipeline, counted(data.to_score, "images"), calibration
            )
    if pipeline.calibration is UNCALIBRATED:
        for check in scores["verdicts"].values():
            del check["in_use"]
    return scores


def holds_clips(path: Path) -> bool:
    """A folder with no images is taken for one, so that it is told what it lacks."""
    return path.is_dir() and ((path / "labels.csv").exists() or not files_in(path, IMAGE_SUFFIXES))


def score_folder(pipeline: Pipeline, given: argparse.Namespace) -> Record:
    def recorded(clip: labels.Clip, replay: replays.Replay) -> clips.Recording:
        try:
            return clips.record(pipeline, clip, replay.frames(clip.path))
        except Unreadable as error:
            raise Unreadable(f"{clip.path.name}: {error}") from None

    listed = labels.read_labels(given.path)
    scores = clips.score_clips([recorded(clip, replays.PLAIN) for clip in counted(listed, "clips")])
    for name, replay in replays.REPLAYS.items() if given.variants else ():
        scores[f"ours, {name}"] = clips.as_raised(
            [recorded(clip, replay) for clip in counted(listed, "clips")]
        )
    return {"clips": len(listed), "falls": scores}


def run(arguments: argparse.Namespace) -> int:
    path, out = arguments.path, arguments.out
    if out:
        out.mkdir(parents=True, exist_ok=True)
    name, score, text, plot = (
        ("clips", score_folder, tables.clips, plots.plot_clips)
        if holds_clips(path)
        else ("images", score_data, tables.images, plots.plot_images)
    )
    runtime = options.runtime(arguments)
    try:
        pipeline = Pipeline(runtime)
    except Unusable:  # any weights can be scored
        pipeline = Pipeline(runtime, UNCALIBRATED)
    scores = {"runtime": runtime.description} | score(pipeline, arguments)
    print(json.dumps(scores) if arguments.json else text(scores))
    if out:
        (out / f"{name}.json").write_text(json.dumps(scores, indent=2) + "\n")
        plot(scores, out / f"{name}.png")
    return 0
