"""Learns how tall people appear at each height of a picture, from those who walk through it."""

from collections.abc import Iterable, Sequence

import numpy as np

from detector.geometry import sizes
from detector.pose import skeleton
from detector.types import Person
from detector.vocabulary import Joint

BANDS = 24
MEMORY = 0.95
MIN_BANDS_FOR_A_LINE = 4
ANKLES = [Joint.L_ANKLE, Joint.R_ANKLE]


class Perspective:
    def __init__(self, heights: Sequence[float] = ()) -> None:
        """By the band in which their feet are, as shares of the picture's height. 0 where none were."""
        self.heights = np.array(heights or [0] * BANDS, float)

    def learn(self, people: Iterable[Person], picture_height: int) -> None:
        for person in people:
            width, height = sizes(person.xyxy) / picture_height
            foot = person.xyxy[3] / picture_height
            whole = len(skeleton.found(person.joints[[Joint.HEAD, *ANKLES]])) == 3
            if whole and height > 1.8 * width and height < foot < 1:
                band = int(foot * BANDS)
                self.heights[band] = MEMORY * (self.heights[band] or height) + (1 - MEMORY) * height

    def profile(self) -> list[float | None]:
        """Where nobody has stood yet, it supposes level ground."""
        seen = np.flatnonzero(self.heights)
        if len(seen) < MIN_BANDS_FOR_A_LINE:
            return [height or None for height in self.heights.tolist()]
        line = np.polyval(np.polyfit(seen, self.heights[seen], 1), np.arange(BANDS)).clip(0)
        return np.where(self.heights > 0, self.heights, line).round(3).tolist()
