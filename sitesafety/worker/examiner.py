"""The process that checks uploaded weights and scores them, with the time that live cameras leave over."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from dashboard.weights.types import UPLOADED, Question, Result, Trial
from detector.datasets import open_data
from detector.errors import Unreadable, Unusable
from detector.evaluation import thresholds
from detector.evaluation.images import score_images
from detector.evaluation.outcomes import SAME_PERSON_IOU
from detector.geometry import iou
from detector.packs import Labelled
from detector.pipeline import Pipeline
from detector.pose import skeleton
from detector.ppe.calibration import Calibration
from detector.runtimes import open_runtime
from detector.tracking import MIN_STRENGTH
from detector.video import demo
from detector.video.images import read_image
from detector.vocabulary import Item, Verdict
from detector.weights import Models, models_in, vetting
from sitesafety.worker.messages import Networks
from sitesafety.worker.recordings import NICENESS

BLIND = "they do not find the man in a sample photo, or not his joints"
MOST_IMAGES = 1000

type Tell = Callable[[float], None]


def assembled(folder: Path, in_use: Models) -> tuple[Models, str, Calibration]:
    """The uploaded network with copies of the other two, its name, and the thresholds to start from."""
    name = vetting.network_in(folder / UPLOADED)
    for other, weights in in_use.weights.items():
        shutil.copyfile(
            folder / UPLOADED if other == name else weights.path, folder / f"{other}.safetensors"
        )
    models = Models(folder)
    with suppress(ValueError, LookupError, TypeError):
        return models, name, Calibration.of_plain(json.loads(models.weights[name].record["checks"]))
    return models, name, Calibration.load(in_use)


def prove_sight(pipeline: Pipeline) -> None:
    """Weights that see nobody would make every camera look safe."""
    people = pipeline.inspect(demo.yard(0)).people
    if not any(skeleton.strength(person.joints) >= MIN_STRENGTH for person in people):
        raise Unreadable(BLIND)


def accuses_again(pipeline: Pipeline, question: Question) -> bool | None:
    """None if the frame is gone."""
    with suppress(Unreadable):
        if (picture := read_image(question.frame)) is not None:
            spot = np.array([question.spot]) * (picture.shape[1::-1] * 2)
            return any(
                person.verdicts[Item(question.kind.removeprefix("no_"))] is Verdict.MISSING
                for person in pipeline.inspect(picture).people
                if iou(person.xyxy[None], spot).item() >= SAME_PERSON_IOU
            )
    return None


def on_reviews(pipeline: Pipeline, questions: list[Question], tell: Tell) -> dict[str, list[int]]:
    """For the false and the confirmed: how many are raised again, of how many."""
    counts: Counter[tuple[str, bool | None]] = Counter()
    for done, question in enumerate(questions):
        counts[question.review, accuses_again(pipeline, question)] += 1
        tell(done / len(questions))
    return {
        r: [counts[r, True], counts[r, True] + counts[r, False]] for r in ("false", "confirmed")
    }


def on_images(
    pipeline: Pipeline, trial: Trial, tell: Tell
) -> tuple[dict[str, Any], Calibration | None]:
    if not trial.images:
        return {}, None
    try:
        with open_data(trial.images, trial.told) as data:
            if len(images := data.to_score) > MOST_IMAGES:
                raise Unreadable(f"it has more than {MOST_IMAGES:,} images to score on")

            def told() -> Iterator[Labelled]:
                for done, image in enumerate(images):
                    yield image
                    tell(done / len(images))

            scores, fitted = score_images(pipeline, told(), refit=trial.is_new)
    except (Unreadable, OSError) as error:
        return {"problem": str(error).replace("--map ", "")}, None
    verdicts = {item: check["in_use"] for item, check in scores["verdicts"].items()}
    found = {"ap50": scores["ap50"], "pck": scores["pck"].get("all"), "verdicts": verdicts}
    return found, thresholds.refitted(fitted, pipeline.calibration)


def examine(trial: Trial, networks: Networks, tell: Tell) -> Result:
    models, name, calibration = models_in(trial.folder or networks.installed), "", None
    if trial.is_new:
        models, name, calibration = assembled(models.folder, models_in(networks.wanted))
    pipeline = Pipeline(open_runtime(networks.device, models), calibration)
    if trial.is_new:
        prove_sight(pipeline)
    scores, refitted = on_images(pipeline, trial, lambda share: tell(share / 2))
    if trial.is_new:
        pipeline = Pipeline(pipeline.runtime, refitted or pipeline.calibration)
        pipeline.calibration.save(models)
    scores["reviews"] = on_reviews(pipeline, trial.questions, lambda share: tell((1 + share) / 2))
    return Result("", name, models.digest, pipeline.calibration.low_confidence, scores)


def main(pipe: Connection, networks: Networks) -> None:
    os.nice(NICENESS)
    cv2.setNumThreads(1)
    while True:
        try:
            pipe.send(examine(pipe.recv(), networks, lambda share: pipe.send(int(100 * share))))
        except (Unreadable, Unusable, FileNotFoundError, PermissionError) as error:
            pipe.send(Result(str(error)))
