"""How many labelled joints the pose network finds, given each person's box."""

import numpy as np

from detector.frames import Frame
from detector.geometry import longer_side
from detector.packs import Labelled
from detector.pose.estimator import estimate
from detector.runtimes import Network
from detector.subjects import Subject
from detector.vocabulary import Joint

MIN_PERSON_PX, WITHIN = 64, 0.1  # the second of the person's longer side
LABELS = *(joint.name.lower() for joint in Joint), "nothing"


class JointScore:
    def __init__(self, pose: Network) -> None:
        self.pose = pose
        # For each labelled joint (rows): found, or else which other joint was put there, or none.
        self.confusion = np.zeros((len(Joint), len(LABELS)), int)

    def add(self, image: Labelled) -> None:
        frame = Frame(image.picture, 0)
        posed = [
            (figure.xyxy, figure.joints)
            for figure in image.figures
            if figure.joints is not None and longer_side(figure.xyxy) > MIN_PERSON_PX
        ]
        estimates = estimate(self.pose, [Subject(frame, xyxy) for xyxy, _ in posed])
        for (xyxy, truth), found in zip(posed, estimates, strict=True):
            gaps = np.linalg.norm(truth[:, None, :2] - found[:, :2], axis=2) / longer_side(xyxy)
            gaps[:, found[:, 2] == 0] = np.inf
            for joint in np.flatnonzero(truth[:, 2]):
                best = joint if gaps[joint, joint] < WITHIN else gaps[joint].argmin()
                self.confusion[joint, best if gaps[joint, best] < WITHIN else -1] += 1

    def pck(self) -> dict[str, float]:
        """In percent, for each joint and for `all`."""
        right, due = self.confusion.diagonal(), self.confusion.sum(1)
        rows = zip((*LABELS[:-1], "all"), (*right, right.sum()), (*due, due.sum()), strict=True)
        return {
            name: round(float(100 * found / wanted), 1) for name, found, wanted in rows if wanted
        }
