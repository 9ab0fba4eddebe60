"""Scores boxes and verdicts on labelled images."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from detector import crops
from detector.errors import Unreadable
from detector.evaluation import thresholds
from detector.evaluation.boxes import PAPER, BoxScore
from detector.evaluation.joints import JointScore
from detector.evaluation.outcomes import Outcome, labelled_people, outcomes
from detector.packs import Labelled
from detector.pipeline import Pipeline
from detector.ppe.calibration import Calibration
from detector.types import Picture
from detector.vocabulary import Item, Verdict

SHRUNK_TO_PX = (60, 80, 100, 140)


def judge(pipeline: Pipeline, number: int, image: Labelled) -> list[Outcome]:
    return (
        list(outcomes(number, image, pipeline.inspect(image.picture).people))
        if image.known - {"person"}
        else []
    )


def curve(results: list[Outcome], item: Item) -> list[list[float]]:
    """Recall and precision of `missing` at each threshold that gives any."""
    tally = thresholds.counts(
        thresholds.judged(results, item), Verdict.MISSING, thresholds.CANDIDATES
    )
    precision, recall = thresholds.precision_and_recall(tally[tally[:, 1] > 0])
    return np.c_[recall, precision].round(4).tolist()


def measure(found: list[Outcome], item: Item, calibration: Calibration) -> dict[str, float]:
    threshold, own = calibration.checks[item].missing, [o for o in found if o.item is item]
    (tally,) = thresholds.counts(own, Verdict.MISSING, np.array([threshold]))
    precision, recall = (round(float(v), 4) for v in thresholds.precision_and_recall(tally))
    return {"missing": threshold, "precision": precision, "recall": recall, "due": int(tally[2])}


def score_images(
    pipeline: Pipeline, images: Iterable[Labelled], *, refit: bool = False
) -> tuple[dict[str, Any], Calibration]:
    """With `refit`, `in_use` is at the thresholds that come of these images and the pipeline's."""
    boxes, joints, results = (
        BoxScore(pipeline.runtime.detector),
        JointScore(pipeline.runtime.pose),
        [],
    )
    for number, image in enumerate(images):
        boxes.add(image)
        joints.add(image)
        results += judge(pipeline, number, image)
    if not (boxes.wanted.total() or joints.pck()):
        raise Unreadable("it has no labelled boxes")
    calibration = thresholds.calibrate(results)
    in_use = (
        thresholds.refitted(calibration, pipeline.calibration) if refit else pipeline.calibration
    )
    verdicts = {
        item: asdict(check)
        | {
            "low_confidence": item in calibration.low_confidence,
            "in_use": measure(thresholds.judged(results, item), item, in_use),
            "curve": curve(results, item),
        }
        for item, check in calibration.checks.items()
    }
    ap50 = {label: round(ap, 1) for label, ap in boxes.ap50().items()}
    return {
        "ap50": ap50,
        "paper_ap50": PAPER,
        "verdicts": verdicts,
        "curves": boxes.curves(),
        "confusion": boxes.confusion.tolist(),
        "pck": joints.pck(),
        "joint_confusion": joints.confusion.tolist(),
    }, calibration


def shrunk(image: Labelled, length_px: int) -> Labelled | None:
    """The image with its typical person at this length, in a grey frame of its old size."""
    lengths = [length for item in Item for _, _, length in labelled_people(image, item)]
    if not lengths or (scale := length_px / float(np.median(lengths))) > 1:
        return None
    small = crops.fitted(image.picture, max(1, round(scale * max(image.picture.shape))))
    frame: Picture = np.full_like(image.picture, crops.PADDING[0])
    top, left = (np.subtract(frame.shape, small.shape) // 2)[:2]
    frame[top : top + small.shape[0], left : left + small.shape[1]] = small
    boxes = replace(image.boxes, xyxy=image.boxes.xyxy * scale + (left, top, left, top))
    return replace(image, boxes=boxes, picture=frame)


def score_by_size(
    pipeline: Pipeline, images: Iterable[Labelled], calibration: Calibration
) -> dict[str, Any]:
    """Precision and recall of `missing` for people of about each length, at the calibrated thresholds."""
    results: dict[int, list[Outcome]] = {length_px: [] for length_px in SHRUNK_TO_PX}
    for number, image in enumerate(images):
        for length_px, found in results.items():
            if small := shrunk(image, length_px):
                found += [
                    o
                    for o in judge(pipeline, number, small)
                    if 0.8 < o.length_px / length_px < 1.25
                ]

    return {
        item: {length_px: measure(found, item, calibration) for length_px, found in results.items()}
        for item in Item
    }
