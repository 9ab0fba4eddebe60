"""Measures of one person's joints."""

import numpy as np

from detector.geometry import bounds
from detector.types import Floats, Joints
from detector.vocabulary import Joint

SHOULDERS = [Joint.NECK, Joint.L_SHOULDER, Joint.R_SHOULDER]
HIPS = [Joint.L_HIP, Joint.R_HIP]
WRISTS = [Joint.L_WRIST, Joint.R_WRIST]
TRUNK = [Joint.HEAD, *SHOULDERS, *HIPS]


def no_joints() -> Joints:
    return np.zeros((len(Joint), 3))


def found(joints: Joints) -> Joints:
    return joints[joints[:, 2] > 0]


def outline(joints: Joints) -> Floats:
    """The box around the joints that were found, of which there must be some."""
    return bounds(found(joints)[:, :2])


def middle(joints: Joints, which: list[Joint]) -> Floats | None:
    rows = found(joints[which])
    return rows[:, 2] @ rows[:, :2] / rows[:, 2].sum() if len(rows) else None


def strength(joints: Joints) -> float:
    """How sure the network is that this is a body, from 0 to 1. Limbs are too often hidden to count."""
    return float(joints[TRUNK, 2].mean())


def lean(joints: Joints) -> float | None:
    """The trunk's angle from upright in radians, clockwise."""
    shoulders, hips = middle(joints, SHOULDERS), middle(joints, HIPS)
    if shoulders is None or hips is None:
        return None
    right, down = shoulders - hips
    return float(np.arctan2(right, -down))
