"""What changed since the last frame: where things moved, how the camera moved, or everything at once."""

import cv2
import numpy as np

from detector.crops import fitted
from detector.geometry import grown, longer_side
from detector.types import Floats, Picture

THUMBNAIL_PX = 320
MIN_CHANGE = 14  # grey levels
MIN_CHANGED_PIXELS = 4
MIN_LANDMARKS = 10
MIN_BACKGROUND = 0.2
CUT_BELOW_CORRELATION = 0.4


class Motion:
    def __init__(self) -> None:
        self.previous: np.ndarray | None = None
        self.changed = np.zeros((0, 0), bool)  # outside of the people who are tracked
        self.scale = 1.0
        self.is_cut = False
        self.sunk = 0.0  # how far the camera's own movement has carried the scene down, in pixels

    def update(self, picture: Picture, people: list[Floats]) -> None:
        side = min(THUMBNAIL_PX, max(picture.shape[:2]))
        grey = cv2.cvtColor(fitted(picture, side), cv2.COLOR_RGB2GRAY)
        previous = (
            self.previous
            if self.previous is not None and self.previous.shape == grey.shape
            else grey
        )
        self.previous, self.scale = grey, side / max(picture.shape[:2])
        background = np.ones(grey.shape, bool)
        for xyxy in people:
            background[self.region(grown(xyxy, 0.15 * longer_side(xyxy)))] = False
        self.changed = (cv2.absdiff(grey, previous) >= MIN_CHANGE) & background
        self.is_cut = False
        # A camera that moves changes much of the background; only then is it worth measuring.
        if people and background.mean() >= MIN_BACKGROUND and self.changed.mean() > 0.01:
            shift = camera_shift(previous, grey, background)
            self.sunk += (shift or 0) / self.scale
            self.is_cut = (
                shift is None
                and correlation(previous[background], grey[background]) < CUT_BELOW_CORRELATION
            )

    def region(self, xyxy: Floats) -> tuple[slice, slice]:
        x1, y1, x2, y2 = (xyxy * self.scale).clip(0).astype(int)
        return slice(y1, y2 + 1), slice(x1, x2 + 1)

    def stirs_in(self, xyxy: Floats) -> bool:
        return int(np.count_nonzero(self.changed[self.region(xyxy)])) >= MIN_CHANGED_PIXELS


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Near 1 for the same scene, also when its light has changed."""
    a, b = first - first.mean(), second - second.mean()
    return float((a @ b + len(a)) / (np.sqrt((a @ a) * (b @ b)) + len(a)))


def camera_shift(before: np.ndarray, after: np.ndarray, background: np.ndarray) -> float | None:
    """How far down the background moved, or None if it cannot be followed."""
    landmarks = cv2.goodFeaturesToTrack(before, 40, 0.02, 10, mask=background.view(np.uint8))
    if landmarks is None or len(landmarks) < MIN_LANDMARKS:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, landmarks, landmarks.copy(), winSize=(15, 15)
    )
    shifts = (moved - landmarks).reshape(-1, 2)
    typical = np.median(shifts, axis=0)
    tolerance = 1 + 0.25 * np.linalg.norm(typical)
    agreeing = found.ravel().astype(bool) & (np.linalg.norm(shifts - typical, axis=1) < tolerance)
    return float(typical[1]) if agreeing.mean() >= 0.5 else None
