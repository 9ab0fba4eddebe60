"""Gives each piece of gear to its wearer: the person on whose head, trunk or hand it sits."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from detector.geometry import centres, longer_side, share_inside, sizes
from detector.pose import skeleton
from detector.types import Detections, Floats, Joints
from detector.vocabulary import CLASSES, Item, Joint

# How far a detection's centre may be from the part that wears it, in lengths of the detection.
REACH = {Item.HELMET: 0.9, Item.GLOVES: 2.0, Item.BELT: 0.7, Item.WORK_CLOTHES: 0.7}
MIN_SHARE_ON_BODY = 0.4
NOBODY = -1


class Body(Protocol):
    @property
    def xyxy(self) -> Floats: ...
    @property
    def joints(self) -> Joints: ...


def places(body: Body, item: Item) -> Floats:
    """Where on this body the item would be. Without the joints, where an upright person has it."""
    if item is Item.GLOVES:
        return skeleton.found(body.joints[skeleton.WRISTS])[:, :2]
    if item is Item.HELMET:
        place, share_down = skeleton.middle(body.joints, [Joint.HEAD]), 0.1
    else:
        place, share_down = skeleton.middle(body.joints, skeleton.SHOULDERS + skeleton.HIPS), 0.4
    return (body.xyxy[:2] + sizes(body.xyxy) * [0.5, share_down] if place is None else place)[None]


def wearers(detections: Detections, bodies: Sequence[Body]) -> np.ndarray:
    """For each detection, the index of the body that wears it, or NOBODY."""
    result = np.full(len(detections), NOBODY)
    if not bodies:
        return result
    on_body = share_inside(detections.xyxy, np.array([body.xyxy for body in bodies]))
    for row, (xyxy, label) in enumerate(zip(detections.xyxy, detections.classes, strict=True)):
        if CLASSES[label] == "person":
            continue
        item = Item(CLASSES[label].removeprefix("no_"))
        nearest = REACH[item] * longer_side(xyxy)
        for index in np.flatnonzero(on_body[row] >= MIN_SHARE_ON_BODY).tolist():
            distances = np.linalg.norm(places(bodies[index], item) - centres(xyxy), axis=1)
            if (distance := distances.min(initial=np.inf)) < nearest:
                result[row], nearest = index, distance
    return result
