"""What one picture shows of its camera's state."""

import cv2
import numpy as np

from detector.vocabulary import Fault

MIN_CONTRAST, MIN_BRIGHTEST = 16, 28  # grey levels
MIN_SHARPNESS = 0.2
STREAKED_SHARE = 0.25


def sharpness(grey: np.ndarray) -> float:
    """The strongest edges at full size over those after blurring: near 0 if they were blurred already."""
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.8)
    fine, coarse = (
        np.quantile(cv2.magnitude(cv2.Sobel(image, -1, 1, 0), cv2.Sobel(image, -1, 0, 1)), 0.99)
        for image in (soft, cv2.GaussianBlur(soft, (0, 0), 2))
    )
    return float(1 - coarse / (fine + 1e-6))


def is_streaked(grey: np.ndarray) -> bool:
    """A decoder that has lost packets draws its last good row down to the bottom."""
    foot = grey[-round(STREAKED_SHARE * len(grey)) :].astype(np.int16)
    return bool(foot.std(0).mean() < 2 and np.abs(np.diff(foot.mean(0))).mean() > 1.5)


def fault_in(grey: np.ndarray) -> Fault | None:
    # The margins are left out, since a camera's own clock stays sharp and bright there.
    middle = grey[len(grey) // 8 : -len(grey) // 8]
    darkest, brightest = np.quantile(cv2.blur(middle, (3, 3)), (0.005, 0.995))
    if brightest < MIN_BRIGHTEST or brightest - darkest < MIN_CONTRAST:
        return Fault.DARK
    return Fault.SMEARED if sharpness(middle) < MIN_SHARPNESS or is_streaked(grey) else None
