"""The pictures on which a network's ranges are measured: parts of Ultralytics' two sample photos."""

from collections.abc import Iterator

import cv2
import numpy as np

from detector import crops
from detector.types import Picture
from detector.video.photos import sample_photo

PIXELS = 40 * 192**2  # in all


def samples(size: int) -> Iterator[Picture]:
    """From a hand to the whole scene, in other light and in the colours of safety gear."""
    rng = np.random.default_rng(0)
    for number in range(PIXELS // size**2):
        photo = sample_photo(("bus", "zidane")[number % 2])
        side = min(photo.shape[:2]) * 2 ** rng.uniform(-3, 0.7)
        centre = photo.shape[1::-1] * rng.uniform(0.15, 0.85, 2)
        part = crops.around(photo, np.r_[centre - side / 2, centre + side / 2], size, 1).picture
        hsv = cv2.cvtColor(part, cv2.COLOR_RGB2HSV_FULL) * (1, *rng.uniform((0.3, 0.6), (3, 1.5)))
        hsv[..., 0] = (hsv[..., 0] + rng.uniform(0, 255) * (number % 3 == 0)) % 256
        yield np.asarray(cv2.cvtColor(hsv.clip(0, 255).astype(np.uint8), cv2.COLOR_HSV2RGB_FULL))
