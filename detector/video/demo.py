"""Demo footage, composed from a sample photo that comes with Ultralytics."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from detector.types import Picture
from detector.video.photos import sample_photo

WIDTH, HEIGHT, RATE = 768, 432, 15
LOOP_S = 30
TOPPLES_AT_S, LANDS_AT_S, RISES_AT_S, STANDS_AT_S = 5.0, 5.8, 13.0, 15.0

# The man in the pale coat, in pixels of the photo.
OUTLINE = (
    (106, 412), (117, 401), (134, 399), (153, 404), (158, 416), (153, 429), (156, 438),
    (151, 452), (150, 467), (163, 479), (175, 496), (185, 516), (192, 539), (200, 559),
    (199, 584), (182, 599), (185, 629), (191, 658), (193, 689), (179, 693), (184, 727),
    (188, 768), (195, 808), (201, 850), (221, 867), (243, 875), (245, 884), (224, 892),
    (198, 898), (176, 899), (176, 865), (169, 837), (157, 794), (149, 756), (137, 721),
    (125, 704), (118, 705), (114, 733), (102, 770), (92, 805), (86, 850), (97, 876), (106, 889),
    (104, 899), (85, 902), (53, 886), (53, 872), (59, 851), (63, 825), (76, 785), (73, 739),
    (75, 699), (60, 698), (59, 658), (63, 611), (67, 580), (62, 548), (62, 507), (70, 487),
    (95, 471), (101, 452), (104, 438),
)  # fmt: skip
HEEL = (60, 890)
HEEL_IN_YARD, SCALE_IN_YARD = (470, 385), 0.6


def photo() -> Picture:
    return sample_photo("bus")


def gate(time_s: float) -> Picture:
    """Bare-headed people in street clothes, under a slowly swaying camera."""
    phase = 2 * np.pi * time_s / LOOP_S
    left, top = round(20 + 20 * np.sin(phase)), round(350 + 10 * np.cos(phase))
    return photo()[top : top + HEIGHT, left : left + WIDTH].copy()


@cache
def empty_yard() -> Picture:
    floor_y = 270
    picture = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    picture[:floor_y] = np.linspace((96, 112, 128), (128, 142, 154), floor_y)[:, None]
    picture[floor_y:] = np.linspace((120, 120, 116), (158, 156, 148), HEIGHT - floor_y)[:, None]
    for x in range(0, WIDTH, 48):
        cv2.line(picture, (x, 0), (x, floor_y), (88, 102, 116), 2)
    cv2.rectangle(picture, (0, floor_y - 14), (WIDTH, floor_y), (70, 76, 82), cv2.FILLED)
    cv2.line(picture, (0, 418), (WIDTH, 410), (206, 184, 92), 5, cv2.LINE_AA)
    return picture


@cache
def cut_out() -> np.ndarray:
    """The photo, transparent but for the man."""
    mask = cv2.fillPoly(np.zeros(photo().shape[:2], np.uint8), [np.array(OUTLINE)], (255,))
    return np.dstack([photo(), cv2.GaussianBlur(mask, (5, 5), 0)])


@cache
def yard_at(degrees: int) -> Picture:
    warp = cv2.getRotationMatrix2D(HEEL, degrees, SCALE_IN_YARD)
    warp[:, 2] += np.subtract(HEEL_IN_YARD, HEEL)
    man = cv2.warpAffine(cut_out(), warp, (WIDTH, HEIGHT))
    cover = man[..., 3:] / 255
    return (man[..., :3] * cover + empty_yard() * (1 - cover)).astype(np.uint8)


def yard(time_s: float) -> Picture:
    """A man topples over, lies for a while and gets up."""
    fallen = np.interp(time_s, (TOPPLES_AT_S, LANDS_AT_S, RISES_AT_S, STANDS_AT_S), (0, 1, 1, 0))
    return yard_at(round(88 * fallen**2))


def with_clock(picture: Picture, time_s: float) -> Picture:
    """As cameras show one. Without it, a scene in which nothing moves would pass for frozen."""
    stamped = picture.copy()
    cv2.putText(
        stamped, f"00:{int(time_s):02}", (10, 32), (235, 235, 235), cv2.FontFace("sans"), 24
    )
    return stamped


def compose(scene: Callable[[float], Picture], path: Path, seconds: float = LOOP_S) -> None:
    from detector.video.writer import VideoWriter  # the pictures alone need no PyAV

    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    with VideoWriter(draft, RATE) as writer:
        for index in range(round(seconds * RATE)):
            writer.write(with_clock(scene(index / RATE), index / RATE), index / RATE)
    draft.replace(path)
    yard_at.cache_clear()
