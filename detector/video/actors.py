"""Made-up scenes of the demo's man, many times over, who paces about with no gear and may fall."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from detector.types import Floats, Picture
from detector.video import demo

FULL, RATE = (1920, 1080), 25
ACT_S = 10  # after which everyone is back where they began
FALL_TIMES_S = (1, 1.8, 7, 9)  # the first walker topples, lands, rises, stands
MAN = np.s_[395:906, 48:250]  # in the photo
STRIDE = 0.9  # body lengths to either side


@dataclass(frozen=True)
class Walker:
    x: float
    y: float  # of the feet
    length: int

    def xyxy(self, time_s: float) -> Floats:
        phase = 2 * np.pi * time_s / ACT_S + self.x
        sway = np.array([STRIDE * np.sin(phase), 0.05 * np.cos(phase) + 0.01 * np.sin(18 * phase)])
        x, y = (self.x, self.y) + self.length * sway
        return np.array([x - 0.2 * self.length, y - self.length, x + 0.2 * self.length, y])


QUIET = (Walker(850, 1020, 330), Walker(1500, 330, 140))
CROWD = (
    *(Walker(x, 330, 140) for x in (230, 650, 1080)),
    *(Walker(x, 630, 220) for x in (280, 630, 980, 1330, 1650)),
    *(Walker(x, 1030, 330) for x in (1300, 1540)),
)
SCENES = {"empty": (), "quiet": QUIET, "crowded": (*QUIET, *CROWD)}


@cache
def ground() -> Picture:
    texture = np.random.default_rng(0).normal(0, 5, (FULL[1] // 6, FULL[0] // 6)).astype(np.float32)
    smooth = cv2.resize(demo.empty_yard(), FULL) + cv2.resize(texture, FULL)[..., None]
    return smooth.clip(0, 255).astype(np.uint8)


@cache
def grain(index: int) -> Picture:
    return np.random.default_rng(index).integers(0, 7, ground().shape, np.uint8)


@cache
def figure(length: int, number: int) -> np.ndarray:
    """Each in a coat of another colour."""
    man = cv2.resize(
        demo.cut_out()[MAN], (round(0.4 * length), length), interpolation=cv2.INTER_AREA
    )
    coat = man[length // 6 : round(0.58 * length), :, :3]
    coat[:] = coat * (np.random.default_rng(number).uniform(0.45, 1, 3) if number else 1)
    return man


def draw(picture: Picture, man: np.ndarray, xyxy: Floats, degrees: float) -> None:
    reach = round(1.1 * len(man))
    x1, y1 = max(0, int(xyxy[0]) - (reach if degrees else 1)), max(0, int(xyxy[1]) - 1)
    part = picture[y1 : int(xyxy[3]) + 2, x1 : int(xyxy[2]) + 2]
    warp = cv2.getRotationMatrix2D((0, len(man)), degrees, 1)
    warp[:, 2] = warp[:, 2] + xyxy[:2] - (x1, y1)
    placed = cv2.warpAffine(man, warp, part.shape[1::-1])
    cover = placed[..., 3:] / np.float32(255)
    part[:] = placed[..., :3] * cover + part * (1 - cover)


def picture_of(walkers: tuple[Walker, ...], act: str, time_s: float) -> Picture:
    picture = demo.with_clock(ground(), time_s)
    for number, walker in sorted(enumerate(walkers), key=lambda pair: pair[1].y):
        falls = act == "fall" and not number
        degrees = 88 * np.interp(time_s, FALL_TIMES_S, (0, 1, 1, 0)) ** 2 if falls else 0
        draw(picture, figure(walker.length, number), walker.xyxy(0 if falls else time_s), degrees)
    return np.asarray(cv2.add(picture, grain(round(time_s * RATE) % 7)))
