"""OpenPose's decoding: peaks of the confidence maps, joined into people along the affinity fields."""

import numpy as np

from detector.types import Floats, Joints
from detector.vocabulary import LIMBS, Joint

STRIDE = 8
MIN_PEAK = 0.1
MIN_AFFINITY = 0.05
MIN_AGREEING_SAMPLES = 0.7
MIN_JOINTS = 2
ALONG_LIMB = np.linspace(0.1, 0.9, 7)[:, None]
LIMB_STARTS, LIMB_ENDS = np.array(LIMBS).T


def find_peaks(confidence: Floats) -> tuple[np.ndarray, Floats]:
    """Each local maximum's joint, and its x, y (in cells, to a fraction of one) and score."""
    padded = np.full((len(confidence), confidence.shape[1] + 2, confidence.shape[2] + 2), 1e-3)
    padded[:, 1:-1, 1:-1] = confidence.clip(1e-3)
    joint, y, x = np.nonzero(padded >= MIN_PEAK)
    dy, dx = np.divmod(np.arange(9), 3)
    near = padded[joint[:, None], y[:, None] + dy - 1, x[:, None] + dx - 1]
    is_peak = near.argmax(1) == 4  # of two equal neighbours, only the first
    joint, y, x, near = joint[is_peak], y[is_peak], x[is_peak], near[is_peak]
    # A peak is a Gaussian, so its logarithm is a parabola whose top three samples give exactly.
    logs = np.log(near)
    before, middle, after = logs[:, [3, 1]], logs[:, [4]], logs[:, [5, 7]]
    offset = (after - before) / (2 * (2 * middle - before - after))
    return joint, np.c_[np.c_[x, y] - 1 + offset, near[:, 4]]


def limb_scores(fields: Floats, limbs: np.ndarray, starts: Floats, ends: Floats) -> Floats:
    """How well each limb's field points from its start to its end; 0 where it does not."""
    span = ends - starts
    length = np.linalg.norm(span, axis=1)
    samples = np.rint(starts[:, None] + ALONG_LIMB * span[:, None]).astype(int)
    x, y = (
        samples[..., 0].clip(0, fields.shape[3] - 1),
        samples[..., 1].clip(0, fields.shape[2] - 1),
    )
    vectors = fields[limbs[:, None], :, y, x]
    along = (vectors * span[:, None]).sum(2) / length[:, None].clip(1e-6)
    agrees = (along > 0).mean(1) >= MIN_AGREEING_SAMPLES
    scores = np.where(agrees, along.mean(1), 0)
    # Seen end on, as shoulders are from the side, a limb has no direction to agree with.
    return np.where(length < 1, scores.clip(MIN_AFFINITY), scores)


def decode(maps: Floats) -> list[Joints]:
    """Everyone in one output of the pose network, in pixels of its input."""
    joint, peaks = find_peaks(maps[: len(Joint)])
    fields = maps[len(Joint) :].reshape(len(LIMBS), 2, *maps.shape[1:])
    can_start, can_end = joint == LIMB_STARTS[:, None], joint == LIMB_ENDS[:, None]
    limbs, starts, ends = np.nonzero(can_start[:, :, None] & can_end[:, None, :])
    scores = limb_scores(fields, limbs, peaks[starts, :2], peaks[ends, :2])
    ranks = scores * np.sqrt(peaks[starts, 2] * peaks[ends, 2])

    # Strongest limbs first, each joining two part-people unless they have a joint in common.
    people = [{name: peak} for peak, name in enumerate(joint.tolist())]
    for candidate in np.argsort(-ranks):
        first, second = people[starts[candidate]], people[ends[candidate]]
        if scores[candidate] >= MIN_AFFINITY and first.keys().isdisjoint(second):
            first.update(second)
            for peak in second.values():
                people[peak] = first

    peaks[:, :2] = (peaks[:, :2] + 0.5) * STRIDE
    skeletons: list[Joints] = []
    for person in {id(person): person for person in people if len(person) >= MIN_JOINTS}.values():
        joints = np.zeros((len(Joint), 3))
        joints[list(person)] = peaks[list(person.values())]
        skeletons.append(joints)
    return skeletons
