"""Tells a returning person from a new one by the colours of their clothes. It identifies nobody."""

import numpy as np

from detector.frames import Frame
from detector.geometry import centres, longer_side, sizes
from detector.pose import skeleton
from detector.types import Floats, Joints
from detector.vocabulary import Joint

KNEES = [Joint.L_KNEE, Joint.R_KNEE]
DARK = 0.25  # keeps the noise of black clothes from passing for colour
# Shade changes brightness far more than hue, and both halves of a body alike.
BRIGHTNESS_WEIGHT, CONTRAST_WEIGHT = 0.4, 0.35


def colours(frame: Frame, xyxy: Floats, joints: Joints) -> Floats:
    """Log colours of trunk and thighs relative to the whole picture's, which cancels its light."""
    shoulders, hips, knees = (
        skeleton.middle(joints, part) for part in (skeleton.SHOULDERS, skeleton.HIPS, KNEES)
    )
    down = sizes(xyxy) * (0, 1)
    trunk = (
        centres(xyxy) - 0.15 * down if shoulders is None or hips is None else (shoulders + hips) / 2
    )
    thighs = (
        centres(xyxy) + 0.15 * down if hips is None or knees is None else (hips + 2 * knees) / 3
    )
    offsets = np.mgrid[-3:4, -3:4].reshape(2, -1).T * 0.022 * longer_side(xyxy)
    x, y = (np.array([trunk, thighs])[:, None] + offsets).astype(int).transpose(2, 0, 1)
    height, width = frame.shape
    patches = frame.at(y.clip(0, height - 1), x.clip(0, width - 1))
    step = max(1, min(height, width) // 24)
    light = frame.at(*np.mgrid[:height:step, :width:step]).mean((0, 1))
    return np.log(np.median(patches, axis=1) / (light + 1) + DARK)


def difference(first: Floats, second: Floats) -> float:
    change = first - second
    brightness = change.mean(1)
    hue = np.linalg.norm(change - brightness[:, None], axis=1).mean()
    return float(
        hue
        + BRIGHTNESS_WEIGHT * abs(brightness.mean())
        + CONTRAST_WEIGHT * abs(brightness[0] - brightness[1])
    )
