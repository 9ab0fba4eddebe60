"""Whether a camera still points where it did, by the edges of its scene."""

from collections.abc import Iterable

import cv2
import numpy as np

from detector.masks import fill
from detector.rules import Outline
from detector.types import Floats

WIDTH, HEIGHT = 96, 54  # too few to know anyone by
AVERAGE = 63
STEADY_LOOKS = 10
MEMORY = 0.98  # per look, so that shadows, parked machines and new walls become part of the scene
MIN_LIKENESS, STEADY_LIKENESS = 0.3, 0.7
MIN_BACKGROUND = 0.5


def edges(grey: np.ndarray) -> np.ndarray:
    """Against their surroundings, so that night and infrared look like day."""
    small = cv2.resize(grey, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
    soft = cv2.GaussianBlur(small, (0, 0), 0.8)  # so that a mast may sway
    strength = cv2.magnitude(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1))
    return (strength / (cv2.blur(strength, (11, 11)) + 0.25 * strength.mean() + 1)).clip(
        0, 4
    ) * AVERAGE


def likeness(first: np.ndarray, second: np.ndarray, where: np.ndarray) -> float:
    a, b = ((image - cv2.blur(image, (9, 9)))[where] for image in (first, second))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))


class Aim:
    def __init__(self, stored: bytes = b"") -> None:
        self.scene: np.ndarray | None = None
        if stored:
            self.scene = np.frombuffer(stored, np.uint8).reshape(HEIGHT, WIDTH).astype(np.float32)
        self.steady_looks, self.has_moved = STEADY_LOOKS if stored else 0, False

    def stored(self) -> bytes:
        """Empty until the camera has held still for a while."""
        if self.scene is None or self.steady_looks < STEADY_LOOKS:
            return b""
        return self.scene.astype(np.uint8).tobytes()

    def look(self, grey: np.ndarray, people: Iterable[Floats], masks: Iterable[Outline]) -> None:
        """`people` are boxes from 0 to 1."""
        now, background = edges(grey), np.ones((HEIGHT, WIDTH), bool)
        for xyxy in people:
            x1, y1, x2, y2 = (xyxy.clip(0, 1) * ((WIDTH, HEIGHT) * 2)).astype(int)
            background[y1 : y2 + 1, x1 : x2 + 1] = False
        if background.mean() < MIN_BACKGROUND:
            return
        fill(hidden := np.zeros((HEIGHT, WIDTH), np.uint8), masks)
        for image in (now,) if self.scene is None else (now, self.scene):
            image[hidden > 0] = AVERAGE  # the scene is stored, and nothing under a mask may be
        alike = 0 if self.scene is None else likeness(self.scene, now, background)
        if self.scene is None or (self.steady_looks < STEADY_LOOKS and alike < STEADY_LIKENESS):
            self.scene, self.steady_looks = now, 0
            return
        self.steady_looks, self.has_moved = self.steady_looks + 1, alike < MIN_LIKENESS
        if not self.has_moved:
            self.scene[background] += (1 - MEMORY) * (now - self.scene)[background]
