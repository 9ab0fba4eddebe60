"""Judges one person's gear from a close look at them."""

from collections.abc import Sequence
from dataclasses import dataclass

from detector import crops, detection
from detector.geometry import longer_side
from detector.ppe.assignment import Body, wearers
from detector.runtimes import Network
from detector.types import Detections, Picture
from detector.vocabulary import Item, Verdict

MIN_PERSON_PX = 60
CONTEXT = 1.2
LOOK_SHARE = 0.6  # of the detector's size: about as large as people are in its training pictures
MIN_EVIDENCE = 0.1
MIN_WORN = 0.25
MIN_MISSING = 0.3
MISSING_OVER_WORN = 2.0  # doubt goes in the worker's favour


@dataclass(frozen=True)
class Look:
    picture: Picture
    everyone: Sequence[Body]  # neighbours too, so that they keep their own gear
    index: int


def can_be_judged(body: Body) -> bool:
    return longer_side(body.xyxy) >= MIN_PERSON_PX


def verdict(own: Detections, item: Item) -> Verdict:
    """Missing needs a detection of the bare part. Seeing nothing is unknown."""
    worn, missing = (float(own.of(label).scores.max(initial=0)) for label in (item, item.violation))
    if missing >= max(MIN_MISSING, MISSING_OVER_WORN * worn):
        return Verdict.MISSING
    return Verdict.WORN if worn >= max(MIN_WORN, missing) else Verdict.UNKNOWN


def judge(network: Network, looks: Sequence[Look], min_score: float) -> list[dict[Item, Verdict]]:
    size = crops.SIZE_STEP * round(LOOK_SHARE * network.size / crops.SIZE_STEP)
    inputs = [
        crops.around(look.picture, look.everyone[look.index].xyxy, size, CONTEXT) for look in looks
    ]
    outputs = network([crop.picture for crop in inputs])
    results = []
    for look, crop, output in zip(looks, inputs, outputs, strict=True):
        detections = detection.decode(output, crop, max(MIN_EVIDENCE, min_score))
        own = detections[wearers(detections, look.everyone) == look.index]
        results.append({item: verdict(own, item) for item in Item})
    return results
