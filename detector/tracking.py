"""Follows people from frame to frame: by their boxes, and by their joints when the detector loses them."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from detector.geometry import OUTWARDS, bounds, centres, iou, longer_side, sizes
from detector.pose import skeleton
from detector.types import Detections, Floats, Joints

MIN_SCORE_TO_CONTINUE = 0.15
MIN_SCORE_TO_START = 0.35
MIN_STRENGTH_TO_START = 0.35
MIN_STRENGTH_TO_FOLLOW = 0.25
MIN_LEAN_TO_TURN = 0.6  # radians
MIN_MATCH = 0.2
SAME_PERSON_JOINT_GAP = 0.06  # of the body's length
FOLLOW_UNDETECTED_S = 3.0
KEEP_LOST_S = 5.0


@dataclass(eq=False)
class Track:
    id: int
    xyxy: Floats
    detected_s: float  # when the detector last saw them
    seen_s: float  # when either network last did
    joints: Joints = field(default_factory=skeleton.no_joints)
    confirmed: bool = False  # both networks have taken them for a person
    lean: float = 0
    down: bool = False  # the detector often misses people on the floor, so their joints suffice

    def follow(self, joints: Joints, time_s: float) -> None:
        strength = skeleton.strength(joints)
        self.confirmed |= strength >= MIN_STRENGTH_TO_START
        if strength < MIN_STRENGTH_TO_FOLLOW:
            self.joints, self.lean = skeleton.no_joints(), 0
            return
        if self.seen_s < time_s:
            self.xyxy = self.box_for(joints)
        self.joints, self.seen_s = joints, time_s
        if (lean := skeleton.lean(joints)) is not None:
            self.lean = lean if abs(lean) > MIN_LEAN_TO_TURN else 0

    def box_for(self, joints: Joints) -> Floats:
        """The box, with each side moved as far as the joints nearest to it have."""
        shared = (joints[:, 2] > 0) & (self.joints[:, 2] > 0)
        xyxy, outline = self.xyxy, skeleton.outline(joints)
        if shared.any():
            xyxy = xyxy + bounds(joints[shared, :2]) - bounds(self.joints[shared, :2])
        side = longer_side(outline)
        margins = ((xyxy - outline) * OUTWARDS).clip(0.05 * side, 0.4 * side)
        return outline + margins * OUTWARDS


def matches(tracks: Floats, detections: Floats) -> list[tuple[int, int]]:
    """Pairs of rows, best first. Nearness counts beside overlap, since a falling box changes shape."""
    distance = np.linalg.norm(centres(tracks)[:, None] - centres(detections)[None], axis=2)
    first, second = sizes(tracks).max(1)[:, None], sizes(detections).max(1)[None]
    larger, smaller = np.maximum(first, second), np.minimum(first, second)
    fit = iou(tracks, detections) + 0.5 * (smaller / larger - distance / larger * 1.5).clip(0)
    pairs = []
    while fit.size and fit.max() >= MIN_MATCH:
        row, column = divmod(int(fit.argmax()), fit.shape[1])
        pairs.append((row, column))
        fit[row], fit[:, column] = 0, 0
    return pairs


def same_body(first: Track, second: Track) -> bool:
    ours, theirs = first.joints[skeleton.TRUNK], second.joints[skeleton.TRUNK]
    both = (ours[:, 2] > 0) & (theirs[:, 2] > 0)
    if first.seen_s != second.seen_s or both.sum() < 3:
        return False
    gap = np.median(np.linalg.norm(ours[both, :2] - theirs[both, :2], axis=1))
    return bool(
        gap < SAME_PERSON_JOINT_GAP * max(longer_side(first.xyxy), longer_side(second.xyxy))
    )


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []  # oldest first
        self.ids = count(1)

    def update(self, people: Detections, time_s: float) -> None:
        """Takes in a frame's person detections."""
        people = people.at_least(MIN_SCORE_TO_CONTINUE)
        sure = people.scores >= MIN_SCORE_TO_START
        waiting, newcomers = self.assign(self.tracks, people.xyxy[sure], time_s)
        # A faint box may keep a track alive, but never brings back a lost one.
        self.assign([t for t in waiting if time_s - t.seen_s < 1], people.xyxy[~sure], time_s)
        self.tracks += [Track(next(self.ids), xyxy, time_s, time_s) for xyxy in newcomers]

    def assign(
        self, tracks: list[Track], boxes: Floats, time_s: float
    ) -> tuple[list[Track], Floats]:
        """Moves tracks to their boxes. Returns the tracks and the boxes that are left over."""
        pairs = dict(matches(np.array([track.xyxy for track in tracks]).reshape(-1, 4), boxes))
        for row, column in pairs.items():
            tracks[row].xyxy = boxes[column]
            tracks[row].detected_s = tracks[row].seen_s = time_s
        waiting = [track for row, track in enumerate(tracks) if row not in pairs]
        return waiting, np.delete(boxes, list(pairs.values()), axis=0)

    def followed(self, time_s: float) -> list[Track]:
        """The tracks whose joints are worth looking for."""
        return [t for t in self.tracks if t.down or time_s - t.detected_s < FOLLOW_UNDETECTED_S]

    def prune(self, time_s: float) -> None:
        """Drops what was never a person, whoever has long been gone, and second tracks of one body."""
        kept: list[Track] = []
        for track in self.tracks:
            if not track.confirmed or time_s - track.seen_s > KEEP_LOST_S:
                continue
            twin = next((older for older in kept if same_body(older, track)), None)
            if twin is None:
                kept.append(track)
            elif track.detected_s == time_s > twin.detected_s:
                twin.xyxy, twin.detected_s = track.xyxy, time_s
        self.tracks = kept
