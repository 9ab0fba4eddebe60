"""Whether a stream still brings new pictures. A live sensor's noise never repeats."""

from zlib import crc32

import cv2
import numpy as np

SAMPLES_ACROSS, THUMBNAIL = 320, (80, 45)
MOVEMENT_LEVELS = 12
MOST_REMEMBERED = 3000


class Novelty:
    """A still that is encoded over and over cycles through a few pictures, so all are remembered."""

    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.thumbnail = np.zeros(THUMBNAIL[::-1], np.uint8)

    def is_new(self, brightness: np.ndarray) -> bool:
        step = max(1, max(brightness.shape) // SAMPLES_ACROSS)
        checksum = crc32(brightness[::step, ::step].tobytes())
        is_new = checksum not in self.seen
        self.seen.add(checksum)
        return is_new

    def forget_if_moving(self, grey: np.ndarray) -> None:
        """A file that plays in a loop repeats too, but is not frozen."""
        thumbnail = np.asarray(cv2.resize(grey, THUMBNAIL, interpolation=cv2.INTER_AREA))
        moving = cv2.absdiff(thumbnail, self.thumbnail).max() >= MOVEMENT_LEVELS
        if moving or len(self.seen) > MOST_REMEMBERED:
            self.seen, self.thumbnail = set(), thumbnail
