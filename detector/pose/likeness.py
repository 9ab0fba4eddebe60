"""Finds someone's head and trunk again by their looks, for a fraction of the cost of the pose network.

It answers only while they look as they did, so whoever tips, stoops or turns goes to the network at once.
It is a little less exact, so it is only for a worker that is short of time.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from detector.frames import Frame
from detector.geometry import bounds, grown, longer_side, sizes
from detector.pose import skeleton
from detector.types import Floats, Joints

BODY_PX = 48  # to which the patches are scaled
SOFTNESS = 0.7  # so that half a pixel of shift does not pass for a change
MARGIN, REACH = (
    0.05,
    0.15,
)  # of the body's length: around the trunk, and around where it is expected
MIN_CORRELATION, MIN_CONTRAST = 0.94, 20
MOST_DROP = 0.02  # of the body's length
GOOD_FOR_S = 1.0


def patch_of(frame: Frame, xyxy: Floats, scale: float) -> tuple[np.ndarray, Floats] | None:
    """With its top left corner. None if the picture's edge cuts it."""
    width, height = (sizes(xyxy) * scale).round().tolist()
    x1, y1 = xyxy[:2].round().tolist()
    x2, y2 = round(x1 + width / scale), round(y1 + height / scale)
    if min(x1, y1, frame.shape[1] - x2, frame.shape[0] - y2) < 0:
        return None
    part, size = frame.brightness[int(y1) : y2, int(x1) : x2], (int(width), int(height))
    small = cv2.resize(part, size, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (3, 3), SOFTNESS), np.array([x1, y1])


@dataclass(frozen=True)
class Likeness:
    patch: np.ndarray
    corner: Floats
    joints: Joints
    length: float
    time_s: float

    @classmethod
    def of(cls, frame: Frame, xyxy: Floats, joints: Joints) -> Self | None:
        if not joints[skeleton.TRUNK, 2].all():
            return None
        length = longer_side(xyxy)
        trunk = grown(bounds(joints[skeleton.TRUNK, :2]), MARGIN * length)
        found = patch_of(frame, trunk, BODY_PX / length)
        if not found or cv2.meanStdDev(found[0])[1].item() < MIN_CONTRAST:
            return None
        return cls(*found, joints, length, frame.time_s)

    def find(self, frame: Frame, expected: Joints) -> Joints | None:
        """The joints, moved along with the trunk."""
        if frame.time_s - self.time_s >= GOOD_FOR_S:
            return None
        scale, corner = BODY_PX / self.length, self.corner + expected[0, :2] - self.joints[0, :2]
        trunk = np.concatenate([corner, corner + np.array(self.patch.shape[::-1]) / scale])
        if not (near := patch_of(frame, grown(trunk, REACH * self.length), scale)):
            return None
        fits = cv2.matchTemplate(near[0], self.patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(fits)
        if best < MIN_CORRELATION or not (0 < x < fits.shape[1] - 1 and 0 < y < len(fits) - 1):
            return None
        peak = (
            x + top_of(*fits[y, x - 1 : x + 2].tolist()),
            y + top_of(*fits[y - 1 : y + 2, x].tolist()),
        )
        across, down = near[1] + np.array(peak) / scale - self.corner
        return self.joints + np.array([across, down, 0]) if down < MOST_DROP * self.length else None


def top_of(before: float, middle: float, after: float) -> float:
    """Of the parabola through three values, from the middle one."""
    return (after - before) / (2 * (2 * middle - before - after) + 1e-9)
