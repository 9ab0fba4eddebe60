"""How strongly a close look at someone shows each item worn, and how strongly missing.

The detector says where a head, hand or trunk is and what it makes of it; the verifier then judges that
very spot. What the joints do not show gives no evidence either way.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from detector import crops, detection
from detector.frames import Frame
from detector.geometry import contains, iou, longer_side, sizes
from detector.pose import skeleton
from detector.ppe.assignment import Body, wearers
from detector.runtimes import Runtime
from detector.subjects import Subject
from detector.types import Detections, Evidence, Floats
from detector.verification import verify
from detector.vocabulary import MIN_PERSON_PX, QUESTIONS, Answer, Item, Joint

SHOWN_BY = {
    Item.HELMET: [Joint.HEAD],
    Item.GLOVES: skeleton.WRISTS,
    Item.BELT: skeleton.SHOULDERS,
    Item.WORK_CLOTHES: skeleton.SHOULDERS,
}
CONTEXT = 1.2
LOOK_SHARE = 0.6  # of the detector's size: about as large as people are in its training pictures
MIN_SCORE, MIN_TO_MARK = 0.04, 0.5
SAME_HAND_IOU = 0.2
DETECTOR_WEIGHT = 0.5
NEITHER_WEIGHT = 0.2  # the joints have shown already that the part is there


@dataclass(frozen=True)
class Look:
    frame: Frame
    body: Body
    neighbours: Sequence[Body]  # who keep their own gear
    items: Collection[Item]

    def visible_items(self) -> list[Item]:
        return [
            item
            for item in self.items
            if longer_side(self.body.xyxy) >= MIN_PERSON_PX[item]
            and contains(
                self.frame.bounds, skeleton.found(self.body.joints[SHOWN_BY[item]])[:, :2]
            ).any()
        ]


@dataclass(frozen=True)
class Spot:
    """A head, hand or trunk, with the detector's scores for it."""

    item: Item
    xyxy: Floats
    worn: float
    missing: float

    def evidence(self, answers: Floats) -> Evidence:
        """The verifier's odds, moved by how much the detector leans one way."""
        lean = ((self.missing + MIN_SCORE) / (self.worn + MIN_SCORE)) ** DETECTOR_WEIGHT
        odds = answers * (NEITHER_WEIGHT, 1 / lean, lean)
        return Evidence(float(odds[Answer.YES] / odds.sum()), float(odds[Answer.NO] / odds.sum()))


def spots(own: Detections, item: Item, picture_height: int) -> list[Spot]:
    """The likeliest head or trunk, or the two likeliest hands."""
    labels = item, item.violation
    left, found = own.of(*labels), list[Spot]()
    while len(left) and len(found) < 2:
        # A face and the shell above it hardly overlap, but a person has only one head.
        same = (iou(left.xyxy[:1], left.xyxy)[0] > SAME_HAND_IOU) | (item is not Item.GLOVES)
        scores = (float(left[same].of(label).scores.max(initial=0)) for label in labels)
        found.append(Spot(item, left.xyxy[0], *scores))
        left = left[~same]
    # Where the picture cuts off the top of a head, a helmet may be just above it.
    return [
        spot for spot in found if item is not Item.HELMET or spot.xyxy[1] > 0.002 * picture_height
    ]


def gather(
    runtime: Runtime, looks: Sequence[Look], min_score: float = 0
) -> list[dict[Item, Evidence]]:
    size = crops.stepped(LOOK_SHARE * runtime.detector.size)
    wanted = [(index, look) for index, look in enumerate(looks) if look.visible_items()]
    inputs = [look.frame.around(look.body.xyxy, size, CONTEXT) for _, look in wanted]
    outputs = runtime.detector([crop.picture for crop in inputs])
    asked: list[tuple[int, Spot]] = []
    for (index, look), crop, output in zip(wanted, inputs, outputs, strict=True):
        detections = detection.decode(output, crop, max(MIN_SCORE, min_score))
        own = detections[wearers(detections, [look.body, *look.neighbours]) == 0]
        asked += [
            (index, s)
            for item in look.visible_items()
            for s in spots(own, item, look.frame.shape[0])
        ]

    results = [dict.fromkeys(Item, Evidence()) for _ in looks]
    answers = verify(
        runtime.verifier, [Subject(looks[index].frame, spot.xyxy) for index, spot in asked]
    )
    for (index, spot), answer in zip(asked, answers, strict=True):
        found, body = spot.evidence(answer[QUESTIONS.index(spot.item)]), looks[index].body.xyxy
        if max(found.worn, found.missing) >= MIN_TO_MARK:
            label = spot.item if found.worn > found.missing else spot.item.violation
            place = (spot.xyxy - np.tile(body[:2], 2)) / np.tile(sizes(body), 2)
            found = replace(found, marks=((label, place),))
        results[index][spot.item] |= found
    return results
