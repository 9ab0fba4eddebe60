from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from detector.rules import Outline

MASK_COLOUR = (24, 28, 34)


def fill(
    image: np.ndarray, outlines: Iterable[Outline], colour: Sequence[float] = MASK_COLOUR
) -> None:
    """In place, and one by one, since overlapping outlines would cancel each other."""
    for outline in outlines:
        corners = np.rint(np.multiply(outline, image.shape[1::-1])).astype(np.int32)
        cv2.fillPoly(image, [corners], colour)
        cv2.polylines(image, [corners], True, colour, 2)
