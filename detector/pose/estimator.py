"""The joints of given people: a crop around each, and the skeleton in it that is theirs."""

from collections.abc import Sequence

import numpy as np

from detector import crops
from detector.geometry import contains, grown, iou, longer_side, sizes
from detector.pose import decoder, skeleton
from detector.runtimes import Network
from detector.subjects import Subject
from detector.types import Floats, Joints
from detector.vocabulary import Joint

CONTEXT = 1.25  # the crop's side over the person's, as in training
SLIM, NARROW = 0.55, 0.6  # width over height, of a person and of the crop that is enough for them


def own_joints(candidates: list[Joints], xyxy: Floats) -> Joints:
    """The skeleton that best fills the box, completed by loose limbs that lie inside it."""
    margin = 0.06 * longer_side(xyxy)
    reach = grown(xyxy, 2 * margin)

    def fit(joints: Joints) -> float:
        overlap = iou(grown(skeleton.outline(joints), margin)[None], xyxy[None]).item()
        return overlap * joints[contains(reach, joints[:, :2]), 2].sum()

    ranked = sorted((joints for joints in candidates if fit(joints) > 0), key=fit, reverse=True)
    if not ranked:
        return skeleton.no_joints()
    own = ranked[0].copy()
    for part in ranked[1:]:
        has = part[:, 2] > 0
        loose = not has[Joint.NECK] or not own[Joint.NECK, 2]
        if loose and not own[has, 2].any() and contains(reach, part[has, :2]).all():
            own[has] = part[has]
    return own


def estimate(network: Network, subjects: Sequence[Subject]) -> list[Joints]:
    def crop_of(s: Subject) -> crops.Crop:
        context = CONTEXT * max(1, s.length / longer_side(s.xyxy))
        crop, (width, height) = s.frame.around(s.xyxy, network.size, context, s.lean), sizes(s.xyxy)
        is_slim = s.is_steady and not s.lean and width < SLIM * height
        return crop.narrowed(crops.stepped(NARROW * network.size)) if is_slim else crop

    inputs = [crop_of(subject) for subject in subjects]
    outputs = network([crop.picture for crop in inputs])
    estimates = []
    for subject, crop, maps in zip(subjects, inputs, outputs, strict=True):
        candidates = [
            np.c_[crop.source_points(joints[:, :2]), joints[:, 2]]
            for joints in decoder.decode(maps)
        ]
        estimates.append(own_joints(candidates, subject.xyxy))
    return estimates
