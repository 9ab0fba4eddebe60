"""The few numbers about a body that the fall decision needs."""

from dataclasses import dataclass
from math import radians

import numpy as np

from detector.geometry import sizes
from detector.pose import skeleton
from detector.types import Floats, Joints

BODY_OVER_TRUNK = 2.8
SHOULDERS_BELOW_TOP = 0.12  # body lengths
MAX_LEAN_TO_FALL_FROM = radians(50)
MAX_LEAN_STANDING = radians(35)
MIN_LEAN_LYING = radians(60)
MIN_HEIGHT_STANDING = 0.7  # body lengths
MIN_SIDE_OF_A_BODY = 0.35  # body lengths; anything smaller is a leg or a bag
MIN_SLENDERNESS_STANDING = 1.6
MIN_BODY_PX = 40
AT_EDGE = 0.01  # of the picture's width


@dataclass(frozen=True)
class Posture:
    time_s: float
    top: float
    width: float
    height: float
    at_side: bool  # cut by the picture's left or right edge
    shoulders: float | None  # like `top`, in pixels from the top of the picture
    trunk: float
    lean: float | None  # radians from upright, either way

    @property
    def body_length(self) -> float:
        """Also right for someone who sits, or whose legs are out of sight."""
        return max(self.height, BODY_OVER_TRUNK * self.trunk)

    @property
    def can_fall(self) -> bool:
        upright = self.lean is not None and self.lean < MAX_LEAN_TO_FALL_FROM
        return upright and self.body_length >= MIN_BODY_PX

    @property
    def lies(self) -> bool:
        return self.width > self.height or (self.lean or 0) > MIN_LEAN_LYING

    def level(self, body_length: float) -> float:
        """Where the shoulders are. Mid-fall the joints often blur away, and the box stands in."""
        if self.shoulders is None:
            return self.top + SHOULDERS_BELOW_TOP * body_length
        return self.shoulders

    def stands(self, body_length: float) -> bool:
        upright = self.lean is not None and self.lean < MAX_LEAN_STANDING
        tall = min(MIN_HEIGHT_STANDING * body_length, MIN_SLENDERNESS_STANDING * self.width)
        return upright and self.height >= tall

    def could_be_down(self, body_length: float) -> bool:
        """Someone who walks out of the picture leaves a sinking sliver, which is no fallen body."""
        whole = max(self.width, self.height) >= MIN_SIDE_OF_A_BODY * body_length
        return whole and not self.stands(body_length) and (self.lies or not self.at_side)


def posture_of(xyxy: Floats, joints: Joints, picture_width: int, time_s: float) -> Posture:
    shoulders, hips = (
        skeleton.middle(joints, part) for part in (skeleton.SHOULDERS, skeleton.HIPS)
    )
    lean = skeleton.lean(joints)
    return Posture(
        time_s,
        top=float(xyxy[1]),
        width=float(sizes(xyxy)[0]),
        height=float(sizes(xyxy)[1]),
        at_side=bool(min(xyxy[0], picture_width - xyxy[2]) < AT_EDGE * picture_width),
        shoulders=None if shoulders is None else float(shoulders[1]),
        trunk=0 if shoulders is None or hips is None else float(np.linalg.norm(shoulders - hips)),
        lean=None if lean is None else abs(lean),
    )
