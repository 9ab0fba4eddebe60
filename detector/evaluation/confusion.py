"""What each labelled box was taken for."""

import numpy as np

from detector.geometry import iou
from detector.packs import Labelled
from detector.types import Detections
from detector.vocabulary import CLASSES

MIN_SCORE, MIN_IOU = 0.25, 0.5
LABELS = *CLASSES, "nothing"
NOTHING = len(CLASSES)


def confusion(image: Labelled, detections: Detections) -> np.ndarray:
    """Counts by label (rows) and detection (columns). Only a class's opposite can take its place.

    A belt lies on the clothes, so other overlaps are no mistakes.
    """
    counts = np.zeros((len(LABELS), len(LABELS)), int)
    labelled, found = image.boxes.of(*image.known), detections.at_least(MIN_SCORE)
    same_part = (found.classes[:, None] + 1) // 2 == (labelled.classes + 1) // 2
    overlaps, missed = iou(found.xyxy, labelled.xyxy) * same_part, np.ones(len(labelled), bool)
    for label, row in zip(found.classes, overlaps, strict=True):
        if (row * missed).max(initial=0) >= MIN_IOU:
            missed[best := (row * missed).argmax()] = False
            counts[labelled.classes[best], label] += 1
        elif CLASSES[label] in image.known:
            counts[NOTHING, label] += 1
    np.add.at(counts[:, NOTHING], labelled.classes[missed], 1)
    return counts
