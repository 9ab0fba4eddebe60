"""The few numbers about a body that the decisions on falls need."""

from dataclasses import dataclass
from math import cos, radians

import numpy as np

from detector.geometry import centres, clipped, sizes
from detector.pose import skeleton
from detector.tracking import AT_EDGE, BELIEVED, Track

BODY_OVER_TRUNK = 2.8
SHOULDERS_BELOW_TOP = 0.12  # body lengths
MAX_LEAN_UPRIGHT = radians(50)
MAX_LEAN_STANDING = radians(35)
MIN_LEAN_LYING = radians(60)
MIN_LEAN_INVERTED = radians(135)
MIN_HEIGHT_STANDING = 0.7  # body lengths
MIN_WIDTH_STRETCHED = 0.65  # body lengths
TIPPED_HEIGHT = 0.7
MIN_SIDE_OF_A_BODY = 0.3  # body lengths; anything smaller is a leg or a bag
MIN_SLENDERNESS_STANDING, MIN_SLENDERNESS_CROUCHING = 1.6, 1.15
MIN_BODY_PX, DISTANT_BELOW_PX = 50, 100


@dataclass(frozen=True)
class Posture:
    """Positions are pixels, with the camera's own movement taken out."""

    time_s: float
    middle: float  # across
    top: float
    width: float
    height: float
    shoulders: float | None
    trunk: float
    lean: float | None  # radians from upright, either way
    at_side: bool  # cut by the picture's left, right or top edge
    at_bottom: bool
    believed: bool  # to be a person

    @property
    def body_length(self) -> float:
        """Also right for someone who sits, or whose legs are out of sight."""
        return max(self.height, BODY_OVER_TRUNK * self.trunk)

    @property
    def is_upright(self) -> bool:
        return self.lean is not None and self.lean < MAX_LEAN_UPRIGHT

    @property
    def is_distant(self) -> bool:
        """Small people are lost and misread so often that a fall must be seen all the way."""
        return self.body_length < DISTANT_BELOW_PX

    @property
    def can_fall(self) -> bool:
        return self.is_upright and self.body_length >= MIN_BODY_PX

    @property
    def is_low(self) -> bool:
        """In a slender box, a skeleton that lies or stands on its head has been misread."""
        leans = (self.lean or 0) > MIN_LEAN_LYING
        return self.height < self.width * (MIN_SLENDERNESS_STANDING if leans else 1)

    @property
    def lies_flat(self) -> bool:
        """Stricter than `is_low`, which bending over and a head at the picture's edge also are."""
        if self.lean is None:
            return self.width > 1.6 * self.height and not (self.at_side or self.at_bottom)
        return self.width > 1.3 * self.height and self.lean > MIN_LEAN_LYING

    def is_stretched_out(self, body_length: float) -> bool:
        """Anything shorter may be the trunk of someone who bends over."""
        return self.lies_flat and self.width >= MIN_WIDTH_STRETCHED * body_length

    def has_tipped_since(self, before: "Posture") -> bool:
        """A trunk that tips, in whatever direction, loses height. That of a walker does not."""
        sliver = self.at_bottom and self.height < MIN_SIDE_OF_A_BODY * before.body_length
        if self.lean is None or before.lean is None or sliver:
            return False
        return self.trunk * cos(self.lean) < TIPPED_HEIGHT * before.trunk * cos(before.lean)

    def level(self, body_length: float) -> float:
        """Where the shoulders are. Mid-fall the joints often blur away, and the box stands in."""
        if self.shoulders is None:
            return self.top + SHOULDERS_BELOW_TOP * body_length
        return self.shoulders

    def stands(self, body_length: float) -> bool:
        """Also true of a trunk alone, whose legs may be out of sight."""
        upright = self.lean is not None and self.lean < MAX_LEAN_STANDING
        tall = min(MIN_HEIGHT_STANDING * body_length, MIN_SLENDERNESS_STANDING * self.width)
        return upright and self.height >= tall

    def is_on_its_feet(self, body_length: float) -> bool:
        """Tall, however much it leans."""
        head_up = self.lean is not None and self.lean < MIN_LEAN_LYING
        return head_up and not self.is_low and self.height >= MIN_HEIGHT_STANDING * body_length

    def could_be_down(self, body_length: float) -> bool:
        """Someone who walks out of the picture leaves a sinking sliver, which is no fallen body."""
        whole = max(self.width, self.height) >= MIN_SIDE_OF_A_BODY * body_length
        crouches = self.is_upright and self.height > MIN_SLENDERNESS_CROUCHING * self.width
        risen = crouches or self.stands(body_length)
        return whole and not risen and (self.is_low or not self.at_side)


def posture_of(track: Track, shape: tuple[int, ...], sunk: float) -> Posture:
    """`sunk` is how far the camera's movement has carried the scene down the picture."""
    shoulders = skeleton.middle(track.joints, skeleton.SHOULDERS)
    hips = skeleton.middle(track.joints, skeleton.HIPS)
    lean, xyxy = skeleton.lean(track.joints), clipped(track.xyxy, shape)
    width, height = sizes(xyxy).tolist()
    if abs(lean or 0) > MIN_LEAN_INVERTED and height > MIN_SLENDERNESS_CROUCHING * width:
        shoulders = lean = None  # on its head in a tall box: most often a stoop that was misread
    left, top, right, bottom = (
        np.abs(xyxy / [shape[1], shape[0], shape[1], shape[0]] - (0, 0, 1, 1)) < AT_EDGE
    )
    return Posture(
        track.seen_s,
        middle=float(centres(xyxy)[0]),
        top=float(xyxy[1]) - sunk,
        width=width,
        height=height,
        shoulders=None if shoulders is None else float(shoulders[1]) - sunk,
        trunk=0 if shoulders is None or hips is None else float(np.linalg.norm(shoulders - hips)),
        lean=None if lean is None else abs(lean),
        at_side=bool(left or top or right),
        at_bottom=bool(bottom),
        believed=track.belief >= BELIEVED,
    )
