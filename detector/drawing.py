"""Marks people on a picture. Nothing here decides anything."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from detector.types import Person, Picture
from detector.vocabulary import LIMBS, Kind

type Colour = tuple[int, int, int]

CALM: Colour = (214, 226, 236)
BONE: Colour = (94, 214, 200)
VIOLATION: Colour = (247, 181, 56)
FALL: Colour = (255, 92, 92)
INK: Colour = (14, 18, 24)
FONT = cv2.FontFace("sans")
SMALLEST_TEXT = 12
JPEG_QUALITY = 80


def draw_labels(
    canvas: Picture, kinds: Iterable[Kind], xyxy: list[int], colour: Colour, size: int
) -> None:
    """Above the box or, with no room there, at its foot: never over the head, which is the evidence."""
    labels = [kind.label for kind in kinds]
    line, margin = round(1.45 * size), size // 3
    x, height = xyxy[0] - 1, line * len(labels)
    top = (xyxy[1] if xyxy[1] >= height else min(xyxy[3], canvas.shape[0])) - height
    for label in labels:
        width = cv2.getTextSize((0, 0), label, (0, 0), FONT, size, 500)[2] + 2 * margin
        left = max(0, min(x, canvas.shape[1] - width))
        cv2.rectangle(canvas, (left, top), (left + width, top + line), colour, cv2.FILLED)
        cv2.putText(canvas, label, (left + margin, top + line - margin - 1), INK, FONT, size, 500)
        top += line


def mark(canvas: Picture, people: Sequence[Person], scale: float) -> None:
    """Draws boxes, skeletons and alarms on a picture that is `scale` times the size of their source."""
    side = max(canvas.shape[:2])
    stroke, text_size = max(1, round(side / 640)), max(SMALLEST_TEXT, round(side / 52))
    for person in sorted(
        people, key=lambda p: (any(kind.is_urgent for kind in p.alarms), bool(p.alarms))
    ):
        points = np.rint(person.joints[:, :2] * scale).astype(int).tolist()
        for start, end in LIMBS:
            if person.joints[start, 2] and person.joints[end, 2]:
                cv2.line(canvas, points[start], points[end], BONE, stroke, cv2.LINE_AA)
        for joint in np.flatnonzero(person.joints[:, 2]):
            cv2.circle(canvas, points[joint], stroke + 1, BONE, cv2.FILLED, cv2.LINE_AA)
        urgent = any(kind.is_urgent for kind in person.alarms)
        colour = FALL if urgent else VIOLATION if person.alarms else CALM
        xyxy = np.rint(person.xyxy * scale).astype(int).tolist()
        cv2.rectangle(canvas, xyxy[:2], xyxy[2:], colour, stroke + bool(person.alarms))
        # In a crowd, labels of full size would cover the people.
        size = (
            text_size if urgent else min(text_size, max(SMALLEST_TEXT, (xyxy[3] - xyxy[1]) // 10))
        )
        draw_labels(canvas, person.alarms, xyxy, colour, size)


def jpeg(picture: Picture) -> bytes:
    bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
