"""A simulated new camera: night grey, soft, noisy and tilted."""

from dataclasses import replace

import cv2
import numpy as np

from detector import crops
from detector.geometry import centres, clipped, contains, sizes
from detector.packs import Labelled

DEGREES, BLUR, NOISE = 20, 1 / 300, 5  # the second of the longer side
HELMET = "helmet", "no_helmet"


def seen_at_night(image: Labelled) -> Labelled:
    """With its helmet labels only."""
    height, width = image.picture.shape[:2]
    grey = cv2.cvtColor(image.picture, cv2.COLOR_RGB2GRAY) / np.float32(255)
    soft = cv2.GaussianBlur(150 * grey**1.4 + 10, (0, 0), BLUR * max(height, width))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), DEGREES, 1)
    tilted = cv2.warpAffine(soft, turn, (width, height), borderValue=crops.PADDING[0] / 4)
    noisy = tilted + np.random.default_rng(int(grey.sum())).normal(0, NOISE, tilted.shape)
    picture = np.dstack([noisy.clip(0, 255).astype(np.uint8)] * 3)

    boxes = image.boxes.of(*HELMET)
    middles = centres(boxes.xyxy) @ turn[:, :2].T + turn[:, 2]
    halves = np.sqrt((sizes(boxes.xyxy) / 2) ** 2 @ (turn[:, :2] ** 2).T)  # heads are round
    boxes = replace(boxes, xyxy=clipped(np.c_[middles - halves, middles + halves], picture.shape))
    in_view = contains(np.array([0, 0, width, height]), middles)
    return Labelled(image.source, image.known & set(HELMET), boxes[in_view], picture)
