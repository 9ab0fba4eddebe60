"""Chooses each check's thresholds, and measures them on images that had no say in the choice."""

from collections.abc import Sequence

import numpy as np

from detector.evaluation.outcomes import Outcome
from detector.ppe.calibration import WANTED_PRECISION, Calibration, Check
from detector.types import Floats
from detector.vocabulary import Item, Verdict

MIN_LENGTH_PX = 100
FOLDS = 5
ENOUGH_TO_REFIT = 60  # people, of whom enough would be accused for a check to be trusted
CANDIDATES: Floats = 1 - np.geomspace(0.5, 0.004, 50)
# Aims this share of the way from the wanted precision to a perfect one, since a threshold that just
# passes on some images just fails on others.
SAFETY = 0.1
WORN_PRECISION = 0.9
# Video gives many looks, so recall beyond the first is spent on caution about unfamiliar sites.
AMPLE_RECALL, WANTED_RECALL, USEFUL_RECALL = 0.9, 0.75, 0.25


def counts(outcomes: Sequence[Outcome], verdict: Verdict, thresholds: Floats) -> Floats:
    """For each threshold: how often the verdict is right, how often it is given, and how often it is due."""
    due = np.array([outcome.truth is verdict for outcome in outcomes], bool)
    given = (
        np.array([getattr(outcome.evidence, verdict) for outcome in outcomes])
        >= thresholds[:, None]
    )
    return np.c_[(given & due).sum(1), given.sum(1), np.full(len(thresholds), due.sum())]


def precision_and_recall(tally: Floats) -> tuple[Floats, Floats]:
    return tally[..., 0] / tally[..., 1].clip(1), tally[..., 0] / tally[..., 2].clip(1)


def choose(outcomes: Sequence[Outcome], verdict: Verdict, wanted_precision: float) -> float:
    """Of the precise thresholds, the strictest with ample recall, or with the wanted one.

    Failing that, the one with the most. If none is precise, the best by F0.25.
    """
    precision, recall = precision_and_recall(counts(outcomes, verdict, CANDIDATES))
    enough = precision >= wanted_precision + SAFETY * (1 - wanted_precision)
    found = recall * enough
    if found.max() >= AMPLE_RECALL:
        merit = CANDIDATES * (found >= AMPLE_RECALL)
    elif (meets_both := (precision >= wanted_precision) & (recall >= WANTED_RECALL)).any():
        merit = CANDIDATES * meets_both  # the margin is not worth missing the recall for
    elif found.max() >= USEFUL_RECALL:
        merit = found
    else:
        merit = precision * recall / (precision / 16 + recall + 1e-9)
    return round(float(CANDIDATES[merit.argmax()]), 4)


def judged(outcomes: Sequence[Outcome], item: Item) -> list[Outcome]:
    return [
        outcome
        for outcome in outcomes
        if outcome.item is item and outcome.length_px >= MIN_LENGTH_PX
    ]


def fit(outcomes: Sequence[Outcome], item: Item) -> Check:
    def missing(among: Sequence[Outcome]) -> float:
        return choose(among, Verdict.MISSING, WANTED_PRECISION[item])

    outcomes, tally = judged(outcomes, item), np.zeros(3)
    for fold in range(FOLDS):
        threshold = missing([outcome for outcome in outcomes if outcome.image % FOLDS != fold])
        held_out = [outcome for outcome in outcomes if outcome.image % FOLDS == fold]
        tally += counts(held_out, Verdict.MISSING, np.array([threshold]))[0]
    precision, recall = (round(float(value), 4) for value in precision_and_recall(tally))
    labelled = [outcome for outcome in outcomes if outcome.truth is not Verdict.UNKNOWN]
    return Check(
        choose(labelled, Verdict.WORN, WORN_PRECISION),
        missing(outcomes),
        precision,
        recall,
        due=int(tally[2]),
        accused=int(tally[1]),
    )


def calibrate(outcomes: Sequence[Outcome]) -> Calibration:
    return Calibration({item: fit(outcomes, item) for item in Item})


def refitted(fitted: Calibration, earlier: Calibration) -> Calibration:
    """Where the images had too few people without an item to say anything, the earlier check stays."""
    return Calibration(
        {i: c if c.due >= ENOUGH_TO_REFIT else earlier.checks[i] for i, c in fitted.checks.items()}
    )
