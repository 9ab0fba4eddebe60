"""Boxes from the detector's output."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from detector import crops
from detector.geometry import clipped, sizes
from detector.runtimes import Network
from detector.types import Detections, Floats, Picture

STRIDES = (8, 16, 32)
SAME_OBJECT_IOU = 0.6
MOST_DETECTIONS = 300


@cache
def anchors(height: int, width: int) -> Floats:
    """x, y and stride of each anchor of an input of this size."""
    return np.array(
        [
            (x + stride / 2, y + stride / 2, stride)
            for stride in STRIDES
            for y in range(0, height, stride)
            for x in range(0, width, stride)
        ]
    )


def decode(output: Floats, crop: crops.Crop, min_score: float) -> Detections:
    """Every class above the threshold counts: one anchor can carry both belt and clothes."""
    all_scores = (1 + np.tanh(output[4:] / 2)) / 2
    classes, at = np.nonzero(all_scores >= min_score)
    scores, anchor = all_scores[classes, at], anchors(*crop.picture.shape[:2])[at]
    reach = output[:4, at].T * anchor[:, 2:]
    corners = (anchor[:, :2] - reach[:, :2], anchor[:, :2] + reach[:, 2:])
    first, second = map(crop.source_points, corners)
    xyxy = np.c_[np.minimum(first, second), np.maximum(first, second)]
    kept = cv2.dnn.NMSBoxesBatched(
        np.c_[xyxy[:, :2], sizes(xyxy)], scores, classes, 0, SAME_OBJECT_IOU
    )
    return Detections(xyxy, scores, classes)[np.array(kept[:MOST_DETECTIONS], int)]


def within(detections: Detections, shape: tuple[int, ...]) -> Detections:
    xyxy = clipped(detections.xyxy, shape)
    return Detections(xyxy, detections.scores, detections.classes)[(sizes(xyxy) > 0).all(1)]


def detect(network: Network, pictures: Sequence[Picture], min_score: float) -> list[Detections]:
    """What each whole picture shows, best score first."""
    inputs = [crops.whole(picture, network.size) for picture in pictures]
    outputs = network([crop.picture for crop in inputs])
    return [
        within(decode(output, crop, min_score), picture.shape)
        for output, crop, picture in zip(outputs, inputs, pictures, strict=True)
    ]
