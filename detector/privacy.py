"""Hides faces and masked areas. Masks are exact; faces are found by the networks, which miss some."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from detector.crops import fitted
from detector.geometry import centres, clipped, contains, grown, longer_side, sizes
from detector.masks import fill
from detector.pose import skeleton
from detector.rules import Outline
from detector.tracking import Track, is_wide
from detector.types import Detections, Floats, Picture
from detector.vocabulary import Item, Joint, Kind

CELLS_ACROSS_A_FACE, CELLS_ACROSS_A_PICTURE = 3, 16
MIN_HEAD_SCORE, MIN_BODY_SCORE = 0.15, 0.3
SURE_HEAD = 0.3
FACE_RADIUS, FACE_RADIUS_BY_NECK = 0.062, 0.55  # of the body's length; of the way from head to neck
DRIFT_PER_SECOND = 0.8  # of a face's size, while it has not been seen


def around_head(xyxy: Floats) -> Floats:
    """Where a head may be, by the body's box alone."""
    (x1, y1, x2, y2), (width, height) = xyxy, sizes(xyxy)
    if is_wide(xyxy):
        return xyxy
    return np.array([x1, y1 + 0.05 * height, x2, min(y2, y1 + max(0.25 * height, 0.6 * width))])


def face_of(track: Track) -> Floats:
    """Set towards the neck, so that the crown, where a helmet would be, stays visible."""
    head, neck = track.joints[Joint.HEAD], skeleton.middle(track.joints, skeleton.SHOULDERS)
    if not head[2]:
        return around_head(track.xyxy)
    down = np.zeros(2) if neck is None else neck - head[:2]
    radius = max(FACE_RADIUS * longer_side(track.xyxy), FACE_RADIUS_BY_NECK * np.hypot(*down))
    if neck is None or head[2] < SURE_HEAD:
        radius = max(1.6 * radius, 0.25 * sizes(track.xyxy).min())
    centre = head[:2] + 0.45 * radius * down / (np.hypot(*down) + 1e-6)
    return grown(np.tile(centre, 2), float(radius))


def faces_under(detections: Detections) -> list[Floats]:
    """Of the heads that the detector saw, tracked or not, and of bodies in which it saw none."""
    heads, found = detections.of(Item.HELMET, Kind.NO_HELMET).at_least(MIN_HEAD_SCORE), []
    for x1, y1, x2, y2 in heads.of(Kind.NO_HELMET).xyxy:
        found.append(np.array([x1, y1 + 0.25 * (y2 - y1), x2, y2 + 0.1 * (y2 - y1)]))
    # A helmet's box may hold the shell alone or the whole head, but its width is the same.
    for x1, y1, x2, y2 in heads.of(Item.HELMET).xyxy:
        found.append(np.array([x1, y1 + 0.55 * (x2 - x1), x2, max(y2, y1 + 1.3 * (x2 - x1))]))
    return found


def loose_faces(
    tracks: Sequence[Track], detections: Detections
) -> list[tuple[Floats, Track | None]]:
    """Those that the detector has just seen, each with the track whose face it then follows."""
    bodies = detections.of("person").at_least(MIN_BODY_SCORE).xyxy
    untracked = [
        around_head(xyxy)
        for xyxy in bodies
        if all(
            np.hypot(*(centres(t.xyxy) - centres(xyxy))) > 0.2 * longer_side(xyxy) for t in tracks
        )
    ]

    def owned(xyxy: Floats) -> tuple[Floats, Track | None]:
        owner = next((t for t in tracks if contains(face_of(t), centres(xyxy))), None)
        return (xyxy - np.tile(centres(face_of(owner)), 2) if owner else xyxy), owner

    return [*map(owned, faces_under(detections)), *((xyxy, None) for xyxy in untracked)]


def faces(
    tracks: Sequence[Track],
    loose: Sequence[tuple[Floats, Track | None]],
    detected_s: float,
    time_s: float,
) -> list[Floats]:
    def aged(xyxy: Floats, seen_s: float) -> Floats:
        return grown(xyxy, min(1, DRIFT_PER_SECOND * (time_s - seen_s)) * float(sizes(xyxy).min()))

    own = {track: face_of(track) for track in tracks}
    return [
        *(aged(xyxy, track.seen_s) for track, xyxy in own.items()),
        *(xyxy + np.tile(centres(own[owner]), 2) for xyxy, owner in loose if owner in own),
        *(aged(xyxy, detected_s) for xyxy, owner in loose if not owner),
    ]


def smudged(picture: Picture, cells: int) -> Picture:
    height, width = picture.shape[:2]
    coarse = cv2.resize(picture, (cells, cells), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(coarse, (width, height)))


def blur(picture: Picture, boxes: Iterable[Floats]) -> None:
    """In place. So few cells are left of each that nothing can be restored."""
    for xyxy in boxes:
        x1, y1, x2, y2 = clipped(grown(xyxy, 0.5), picture.shape).round().astype(int)
        if x2 > x1 and y2 > y1:
            picture[y1:y2, x1:x2] = smudged(picture[y1:y2, x1:x2], CELLS_ACROSS_A_FACE)


def concealed(
    picture: Picture,
    boxes: Iterable[Floats],
    masks: Sequence[Outline],
    longest: int | None,
    *,
    misaimed: bool = False,
) -> Picture:
    """A copy, at most `longest` pixels on its longer side."""
    side = max(picture.shape[:2])
    scale = min(longest or side, side) / side
    copy = fitted(picture, round(scale * side))
    if masks and misaimed:  # what they hid may now be anywhere
        copy = smudged(copy, CELLS_ACROSS_A_PICTURE)
    blur(copy, (xyxy * scale for xyxy in boxes))
    fill(copy, masks)
    return copy
