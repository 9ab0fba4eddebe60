"""Follows people from frame to frame: by their boxes, and by their joints when the detector loses them."""

from dataclasses import dataclass, field
from itertools import count
from math import inf, pi

import numpy as np

from detector.geometry import OUTWARDS, bounds, centres, iou, longer_side, share_inside, sizes
from detector.pose import skeleton
from detector.pose.likeness import Likeness
from detector.types import Floats, Joints

MIN_SCORE_TO_CONTINUE = 0.15
SURE_SCORE = 0.35  # a detector score that speaks neither for a person nor against
DOUBTED, BELIEVED, CERTAIN = 0.2, 0.5, 0.9  # beliefs that a box holds a person
AT_EDGE = 0.01  # of the picture
MIN_STRENGTH = 0.25
MIN_LEAN_TO_TURN = 0.6  # radians
LENGTH_SHARE, LENGTH_MEMORY = 0.85, 0.9  # the second per look
MIN_MATCH, MIN_SIZE_RATIO = 0.2, 0.45
TOPPLES_WITHIN_S, FEET_WITHIN = 0.3, 0.25  # the second of the body's length
SAME_PERSON_JOINT_GAP = 0.06  # of the body's length
SETTLED_AFTER_S = 1.0
MOST_SPEED = 2  # body lengths a second
FOLLOW_UNCONFIRMED_S = 2.0
KEEP_LOST_S, KEEP_FALLEN_S = 1.5, 30.0


def belief_from(score: float, personhood: float) -> float:
    """The verifier's odds of a person, multiplied by the detector's."""
    yes = personhood * score / SURE_SCORE
    return yes / (yes + (1 - personhood) * (1 - score) / (1 - SURE_SCORE) + 1e-9)


def is_wide(xyxy: Floats) -> bool:
    width, height = sizes(xyxy)
    return bool(width > 1.2 * height)


@dataclass(frozen=True)
class Sighting:
    xyxy: Floats
    score: float
    lean: float = 0


@dataclass(eq=False)
class Track:
    id: int
    xyxy: Floats
    seen_s: float  # when any network last saw them
    believed_s: float  # when they were last taken for a person
    joints: Joints = field(default_factory=skeleton.no_joints)
    belief: float = 1
    score: float = SURE_SCORE  # the detector's, if it saw them on its last run
    confirmed: bool = False
    lean: float = 0
    length: float = 0  # outlasts a box that shrinks, which would zoom in on a limb and stay there
    down: bool = False  # all networks are poor on people on the floor, so little is asked of them
    started_s: float = inf
    sought_s: float = -inf  # when they were last looked for, which is not in every frame
    last_shoulders: Floats | None = None
    likeness: Likeness | None = None  # from the last run of the pose network
    velocity: Floats = field(default_factory=lambda: np.zeros(2))  # pixels a second

    last_sure: tuple[Floats, float] | None = None  # its box and `seen_s` after the frame before

    @property
    def is_in_view(self) -> bool:
        return self.seen_s >= self.sought_s

    def coast(self, seconds: float) -> None:
        """Between two looks, they are taken to walk on."""
        shift = self.velocity * seconds
        self.xyxy, self.joints = self.xyxy + np.tile(shift, 2), self.joints + np.r_[shift, 0]

    def rest(self, time_s: float) -> None:
        """Their part of the picture is as it was, so the last look stands for this one."""
        self.seen_s = time_s if self.is_in_view else self.seen_s
        self.sought_s, self.velocity = time_s, np.zeros(2)

    def has_slid_onto(self, other: "Track") -> bool:
        """Someone who falls beside another is easily lost to them, which would look like getting up."""
        is_settled = other.sought_s - other.started_s >= SETTLED_AFTER_S
        return self.down and not other.down and is_settled and same_body(self, other)

    def step_back(self) -> None:
        self.xyxy, self.seen_s = self.last_sure or (self.xyxy, self.seen_s)
        self.joints = skeleton.no_joints()

    def follow(self, joints: Joints, time_s: float) -> None:
        self.take(joints, time_s)
        shoulders = skeleton.middle(self.joints, skeleton.SHOULDERS)
        if shoulders is None or self.last_shoulders is None or time_s <= self.sought_s:
            self.velocity = np.zeros(2)
        else:
            latest = (shoulders - self.last_shoulders) / (time_s - self.sought_s)
            fastest = MOST_SPEED * longer_side(self.xyxy)
            self.velocity = (self.velocity + latest.clip(-fastest, fastest)) / 2
        self.sought_s, self.last_shoulders = time_s, shoulders

    def take(self, joints: Joints, time_s: float) -> None:
        if skeleton.strength(joints) < MIN_STRENGTH:
            self.joints, self.lean = skeleton.no_joints(), self.next_guess_at_lean()
            return
        if self.seen_s < time_s:
            self.xyxy = self.box_for(joints)
        self.joints, self.seen_s, self.confirmed = joints, time_s, True
        if (lean := skeleton.lean(joints)) is not None:
            self.lean = lean if abs(lean) > MIN_LEAN_TO_TURN else 0

    def next_guess_at_lean(self) -> float:
        """Someone in a wide box lies one way or the other."""
        if not is_wide(self.xyxy) or self.lean < 0:
            return 0
        return -pi / 2 if self.lean else pi / 2

    def box_for(self, joints: Joints) -> Floats:
        """The box, with each side moved as far as the joints nearest to it have."""
        shared = (joints[:, 2] > 0) & (self.joints[:, 2] > 0)
        xyxy, outline = self.xyxy, skeleton.outline(joints)
        if shared.any():
            xyxy = xyxy + bounds(joints[shared, :2]) - bounds(self.joints[shared, :2])
        side = longer_side(outline)
        margins = ((xyxy - outline) * OUTWARDS).clip(0.05 * side, 0.3 * side)
        return outline + margins * OUTWARDS

    def reconsider(self, personhood: float, time_s: float) -> None:
        """Only belief keeps a track, and not movement, so nobody who lies still becomes scenery."""
        if is_wide(self.xyxy):  # the verifier doubts many who lie, so clear joints overrule it
            personhood = max(personhood, skeleton.strength(self.joints))
        self.length = max(LENGTH_SHARE * longer_side(self.xyxy), LENGTH_MEMORY * self.length)
        self.belief = belief_from(max(self.score, SURE_SCORE if self.down else 0), personhood)
        if self.belief >= DOUBTED:
            self.believed_s = time_s
        if self.belief >= BELIEVED and self.down:
            self.seen_s = time_s

    def is_gone(self, time_s: float, picture_width: int) -> bool:
        if self.down:
            return time_s - min(self.seen_s, self.believed_s) > KEEP_FALLEN_S
        # Whoever is lost at the side has walked out, and their track would settle on the furniture.
        at_side = min(self.xyxy[0], picture_width - self.xyxy[2]) < AT_EDGE * picture_width
        return self.sought_s - self.seen_s > (0 if at_side else KEEP_LOST_S) or (
            self.belief < DOUBTED and time_s - self.believed_s > FOLLOW_UNCONFIRMED_S
        )


def matches(tracks: Floats, detections: Floats) -> list[tuple[int, int]]:
    """Pairs of rows, best first. Nearness counts beside overlap, since a falling box changes shape."""
    distance = np.linalg.norm(centres(tracks)[:, None] - centres(detections)[None], axis=2)
    first, second = sizes(tracks).max(1)[:, None], sizes(detections).max(1)[None]
    larger = np.maximum(first, second)
    ratio = np.minimum(first, second) / larger
    fit = (iou(tracks, detections) + 0.5 * (ratio - 1.5 * distance / larger).clip(0)) * (
        ratio >= MIN_SIZE_RATIO
    )
    pairs = []
    while fit.size and fit.max() >= MIN_MATCH:
        row, column = divmod(int(fit.argmax()), fit.shape[1])
        pairs.append((row, column))
        fit[row], fit[:, column] = 0, 0
    return pairs


def has_toppled_into(standing: Floats, lying: Floats) -> bool:
    """The two boxes hardly overlap, but the body keeps its length and its feet stay put."""
    (width, height), length = sizes(standing), sizes(lying)[0]
    if height < 1.5 * width or not is_wide(lying) or not 0.7 < length / height < 1.4:
        return False
    ends = lying[[[0, 3], [2, 3]]]
    feet = centres(standing)[0], standing[3]
    return bool(np.linalg.norm(ends - feet, axis=1).min() < FEET_WITHIN * height)


def same_body(first: Track, second: Track) -> bool:
    if (
        first.seen_s != second.seen_s
        or (first.xyxy[:2] > second.xyxy[2:]).any()
        or (second.xyxy[:2] > first.xyxy[2:]).any()
    ):
        return False
    ours, theirs = first.joints[skeleton.TRUNK], second.joints[skeleton.TRUNK]
    both = (ours[:, 2] > 0) & (theirs[:, 2] > 0)
    if both.sum() < 3:
        return False
    gap = np.median(np.linalg.norm(ours[both, :2] - theirs[both, :2], axis=1))
    return bool(
        gap < SAME_PERSON_JOINT_GAP * max(longer_side(first.xyxy), longer_side(second.xyxy))
    )


def boxes_of(things: list[Track] | list[Sighting]) -> Floats:
    return np.array([thing.xyxy for thing in things]).reshape(-1, 4)


def toppled(
    tracks: list[Track], sightings: list[Sighting], matched: dict[int, int], time_s: float
) -> dict[int, int]:
    """More pairs of rows: those whose whole fall came between two frames, as on a busy worker."""
    pairs: dict[int, int] = {}
    for row, track in enumerate(tracks):
        if row in matched or time_s - track.seen_s < TOPPLES_WITHIN_S:
            continue
        for column, sighting in enumerate(sightings):
            is_free = column not in (matched | pairs).values()
            if is_free and has_toppled_into(track.xyxy, sighting.xyxy):
                pairs[row] = column
                break
    return pairs


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []  # oldest first
        self.ids = count(1)

    def update(self, sightings: list[Sighting], time_s: float) -> list[Sighting]:
        """Moves the tracks to their sightings, sure ones first, and returns the sightings left over."""
        waiting, newcomers = self.tracks, []
        for sure in (True, False):
            group = [sighting for sighting in sightings if (sighting.score >= SURE_SCORE) == sure]
            pairs = dict(matches(boxes_of(waiting), boxes_of(group)))
            if sure:
                pairs |= toppled(waiting, group, pairs, time_s)
            for row, column in pairs.items():
                track, sighting = waiting[row], group[column]
                track.xyxy, track.score, track.seen_s = sighting.xyxy, sighting.score, time_s
                track.lean = track.lean or sighting.lean
            waiting = [track for row, track in enumerate(waiting) if row not in pairs]
            newcomers += [
                sighting for column, sighting in enumerate(group) if column not in pairs.values()
            ]
        for track in waiting:
            track.score = SURE_SCORE
        return newcomers

    def start(self, sighting: Sighting, personhood: float, time_s: float) -> None:
        """A new track lasts if it shows joints, or if it is clearly a person and nobody else."""
        belief = belief_from(sighting.score, personhood)
        if belief < BELIEVED and not (is_wide(sighting.xyxy) and sighting.score >= SURE_SCORE):
            return
        box, others = sighting.xyxy[None], boxes_of(self.tracks)
        apart = (
            max(share_inside(box, others).max(initial=0), share_inside(others, box).max(initial=0))
            < 0.5
        )
        track = Track(
            next(self.ids), sighting.xyxy, time_s, time_s, belief=belief, score=sighting.score
        )
        track.lean, track.confirmed = sighting.lean, bool(apart and belief >= CERTAIN)
        track.started_s = time_s
        self.tracks.append(track)

    def prune(self, time_s: float, picture_width: int) -> None:
        """Drops what was never a person, whoever is gone, and second tracks of one body."""
        for track in self.tracks:
            if any(track.has_slid_onto(other) for other in self.tracks):
                track.step_back()
            track.last_sure = track.xyxy, track.seen_s
        kept: list[Track] = []
        for track in self.tracks:
            if (
                track.confirmed
                and not track.is_gone(time_s, picture_width)
                and not any(same_body(k, track) for k in kept)
            ):
                kept.append(track)
        self.tracks = kept
