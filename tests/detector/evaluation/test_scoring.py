from pathlib import Path

import numpy as np
import pytest

from detector.evaluation import clips, thresholds
from detector.evaluation.labels import Clip
from detector.evaluation.outcomes import Outcome, outcomes
from detector.falls.baseline import first_fall_s
from detector.packs import Labelled
from detector.types import Evidence, Person
from detector.vocabulary import Item, Verdict
from tests.support.bodies import detections


def accused(xyxy):
    return Person(1, np.array(xyxy, float), None, {}, (), dict.fromkeys(Item, Evidence(0, 0.9)))


def test_someone_not_found_is_a_miss_and_a_phantom_a_false_accusation():
    boxes = detections(
        ("person", 1, (0, 0, 60, 200)),
        ("no_helmet", 1, (15, 0, 45, 30)),
        ("person", 1, (100, 0, 160, 150)),
        ("no_helmet", 1, (115, 0, 145, 30)),
    )
    image = Labelled("", frozenset({"person", "helmet", "no_helmet"}), boxes, None)
    results = list(outcomes(0, image, [accused((2, 0, 62, 198)), accused((300, 0, 360, 200))]))
    assert [(o.truth, o.evidence.missing, o.length_px) for o in results] == [
        (Verdict.MISSING, 0.9, 200),
        (Verdict.MISSING, 0, 150),
        (Verdict.UNKNOWN, 0.9, 200),
    ]
    assert thresholds.counts(results, Verdict.MISSING, np.array([0.5])).tolist() == [[1, 2, 2]]


def people(item, truth, missing, count, length_px=200, image=None):
    evidence = Evidence(1 - missing, missing)
    return [
        Outcome(n if image is None else image, item, truth, evidence, length_px)
        for n in range(count)
    ]


def test_a_check_gets_a_precise_threshold_or_is_low_confidence():
    calibration = thresholds.calibrate(
        people(Item.HELMET, Verdict.MISSING, 0.9, 80)
        + people(Item.HELMET, Verdict.MISSING, 0.1, 20)
        + people(Item.HELMET, Verdict.WORN, 0.7, 50)
        + people(Item.HELMET, Verdict.WORN, 0.99, 50, length_px=99)
        + people(Item.GLOVES, Verdict.MISSING, 0.9, 60)
        + people(Item.GLOVES, Verdict.WORN, 0.9, 40)
    )
    helmet = calibration.checks[Item.HELMET]
    assert 0.7 < helmet.missing <= 0.9
    assert (helmet.precision, helmet.recall, helmet.due) == (1, 0.8, 100)
    assert calibration.checks[Item.GLOVES].precision == 0.6
    assert calibration.low_confidence == (Item.GLOVES, Item.BELT, Item.WORK_CLOTHES)


def test_precision_is_measured_on_images_that_had_no_say_in_the_threshold():
    hard_image = people(Item.HELMET, Verdict.WORN, 0.8, 10, image=0)
    bare = people(Item.HELMET, Verdict.MISSING, 0.9, 40) + people(
        Item.HELMET, Verdict.MISSING, 0, 40
    )
    check = thresholds.fit(bare + hard_image, Item.HELMET)
    assert (check.missing > 0.8, check.precision) == (True, 0.8)


def test_clips_are_scored_by_their_first_alarm():
    fall, calm = Clip(Path("fall"), True, "", 2, 3), Clip(Path("calm"), False, "")
    verdicts = [(fall, 3.5), (fall, 4.5), (fall, 1.0), (fall, None), (calm, None)]
    assert clips.summary(verdicts) == {
        "accuracy": 0.6,
        "sensitivity": 0.5,
        "specificity": 1,
        "median_delay_s": 1,
        "worst_delay_s": 1.5,
        "wrong": ["fall", "fall"],
    }


@pytest.mark.parametrize(
    ("seconds", "head_px", "hips_px", "expected"),
    [(0.4, 100, 100, 1.2), (0.16, 100, 100, None), (0.4, 100, 0, None), (0.4, 40, 40, None)],
)
def test_the_papers_rule_needs_five_drops_of_both_head_and_body(
    seconds, head_px, hips_px, expected
):
    track = np.array([(0, 0, 0), (1, 0, 0), (1 + seconds, head_px, hips_px), (3, head_px, hips_px)])
    assert first_fall_s(track, threshold_px=5) == pytest.approx(expected)
