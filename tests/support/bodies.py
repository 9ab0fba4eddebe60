"""Made-up people, for testing decisions with no network."""

import numpy as np

from detector.geometry import bounds, grown
from detector.pose.estimator import own_joints
from detector.pose.skeleton import found
from detector.tracking import Sighting, Track
from detector.types import Detections
from detector.vocabulary import CLASSES

# Each joint of someone standing, in body lengths from between the feet.
STANDING = np.array(
    [
        (0, -0.92), (0, -0.82), (0.11, -0.81), (-0.11, -0.81), (0.14, -0.65), (-0.14, -0.65),
        (0.15, -0.49), (-0.15, -0.49), (0.06, -0.5), (-0.06, -0.5), (0.07, -0.27), (-0.07, -0.27),
        (0.07, -0.05), (-0.07, -0.05),
    ]
)  # fmt: skip


def body(x=500.0, y=500.0, length=200.0, degrees=0.0, squash=1.0):
    """Feet at (x, y), tipped clockwise about them, and `squash` times as tall as when standing."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    points = STANDING * [1, squash] @ [[cos, sin], [-sin, cos]] * length + [x, y]
    joints = np.c_[points, np.full(len(points), 0.8)]
    return Track(0, grown(bounds(points), 0.06 * length), 0, 0, joints)


def detections(*rows):
    """From rows of label, score and box."""
    return Detections(
        np.array([xyxy for _, _, xyxy in rows], float).reshape(-1, 4),
        np.array([score for _, score, _ in rows]),
        np.array([CLASSES.index(label) for label, _, _ in rows], int),
    )


def track_bodies(tracker, time_s, detected, jointed, score=0.9, belief=0.95):
    """Stands in for the networks: boxes on some bodies, and for each track the joints in its box."""
    for sighting in tracker.update([Sighting(person.xyxy, score) for person in detected], time_s):
        tracker.start(sighting, belief, time_s)
    for track in tracker.tracks:
        track.follow(
            own_joints([p.joints for p in jointed if found(p.joints).size], track.xyxy), time_s
        )
