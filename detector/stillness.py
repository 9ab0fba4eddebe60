"""Whether a person's part of the picture has changed. While it has not, the networks would say the same."""

from math import inf

import cv2
import numpy as np

from detector.frames import Frame
from detector.geometry import grown, longer_side
from detector.types import Floats

MARGIN = 0.1  # of the body's length
MIN_CHANGE = 8  # grey levels
MOST_CHANGED_SHARE = 0.002


class Stillness:
    def __init__(self) -> None:
        self.patch, self.region = np.zeros((0, 0), np.uint8), np.s_[:0, :0]
        self.noted_s = self.moved_s = -inf

    def note(self, frame: Frame, xyxy: Floats) -> None:
        scale = max(frame.grey.shape) / max(frame.shape)
        x1, y1, x2, y2 = (grown(xyxy, MARGIN * longer_side(xyxy)) * scale).clip(0).astype(int)
        self.region = np.s_[y1 : y2 + 1, x1 : x2 + 1]
        self.patch, self.noted_s = frame.grey[self.region].copy(), frame.time_s

    def holds_in(self, frame: Frame) -> bool:
        if self.patch.size:
            changed = np.count_nonzero(
                cv2.absdiff(frame.grey[self.region], self.patch) >= MIN_CHANGE
            )
            if changed <= MOST_CHANGED_SHARE * self.patch.size:
                return True
        self.moved_s = frame.time_s
        return False
