"""What changed since the last frame: where things moved, how the camera moved, or everything at once."""

from enum import IntEnum

import cv2
import numpy as np

from detector.crops import fitted
from detector.frames import Frame
from detector.geometry import grown, longer_side
from detector.types import Floats

THUMBNAIL_PX = 320
MIN_CHANGE = 14  # grey levels
MIN_LANDMARKS = 10
MIN_BACKGROUND = 0.2
CUT_BELOW_CORRELATION = 0.4
SHADOW = 0.3  # of a body's length: how far around it things change with it
HABITUAL, HABIT_KEPT = 2.5, 0.97  # the second from one second to the next


class Stir(IntEnum):
    NONE = 0
    USUAL = 1  # where things keep changing, as leaves and a camera's clock do
    NOVEL = 2


class Motion:
    def __init__(self) -> None:
        self.previous = np.zeros((0, 0), np.uint8)
        self.scale, self.time_s = 1.0, -np.inf
        self.is_cut = False
        self.sunk = 0.0  # how far the camera's own movement has carried the scene down, in pixels

    def begin(self, grey: np.ndarray) -> None:
        self.previous, self.reference = grey, grey.copy()
        # For each pixel: when it last changed, when it did so against its habit, and how often it does.
        self.changed_s, self.novel_s = np.full((2, *grey.shape), -np.inf)
        self.habit = np.zeros(grey.shape, np.float32)
        self.latest_s = -np.inf

    def update(self, frame: Frame, people: list[Floats]) -> None:
        """What tracked people do is left out."""
        grey = fitted(frame.grey, min(THUMBNAIL_PX, max(frame.shape)))
        if self.previous.shape != grey.shape:
            self.begin(grey)
        previous, self.previous, self.scale = (
            self.previous,
            grey,
            max(grey.shape) / max(frame.shape),
        )
        background = np.ones(grey.shape, bool)
        for xyxy in people:
            background[self.region(grown(xyxy, 0.15 * longer_side(xyxy)))] = False
        self.note_changes(grey, frame.time_s, people)

        self.is_cut = False
        # A camera that moves changes much of the background; only then is it worth measuring.
        if (
            people
            and np.count_nonzero(background) >= MIN_BACKGROUND * grey.size
            and np.count_nonzero((cv2.absdiff(grey, previous) >= MIN_CHANGE) & background)
            > 0.01 * grey.size
        ):
            shift = camera_shift(previous, grey, background)
            self.sunk += (shift or 0) / self.scale
            self.is_cut = (
                shift is None
                and correlation(previous[background], grey[background]) < CUT_BELOW_CORRELATION
            )

    def note_changes(self, grey: np.ndarray, time_s: float, people: list[Floats]) -> None:
        """Against each pixel as it was when it last changed, so that no creeping goes unseen."""
        for xyxy in people:
            region = self.region(grown(xyxy, SHADOW * longer_side(xyxy)))
            self.reference[region], self.novel_s[region] = grey[region], -np.inf
        if int(time_s) != int(max(self.time_s, time_s - 1)):
            self.habit *= HABIT_KEPT
        changed, self.time_s = (
            np.flatnonzero(cv2.absdiff(grey, self.reference) >= MIN_CHANGE),
            time_s,
        )
        if len(changed):
            self.reference.flat[changed], self.changed_s.flat[changed] = grey.flat[changed], time_s
            self.novel_s.flat[changed[self.habit.flat[changed] < HABITUAL]] = time_s
            self.habit.flat[changed] += 1
            self.latest_s = time_s

    def region(self, xyxy: Floats) -> tuple[slice, slice]:
        x1, y1, x2, y2 = (xyxy * self.scale).clip(0).astype(int)
        return slice(y1, y2 + 1), slice(x1, x2 + 1)

    def stir_in(self, xyxy: Floats, since_s: float, least_pixels: int) -> Stir:
        if self.latest_s > since_s:
            region = self.region(xyxy)
            for stir, times in ((Stir.NOVEL, self.novel_s), (Stir.USUAL, self.changed_s)):
                if np.count_nonzero(times[region] > since_s) >= least_pixels:
                    return stir
        return Stir.NONE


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
