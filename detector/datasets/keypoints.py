"""Our joints from the keypoints of COCO and the formats that follow it."""

from collections.abc import Sequence

import numpy as np

from detector.datasets.names import words_of
from detector.types import Floats
from detector.vocabulary import Joint

PAIRS = "eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"
COCO = "nose", *(f"{side}_{part}" for part in PAIRS for side in "lr")
OURS = tuple(joint.name.lower() for joint in Joint)
BY_COUNT = {len(COCO): COCO, len(OURS): OURS}


def joints_from(points: Floats, names: Sequence[str] = ()) -> Floats | None:
    """`points` are rows of x, y and whether it is labelled. None if none is."""
    names = names or BY_COUNT.get(len(points), ())
    if len(names) != len(points) or not np.isfinite(points).all():
        raise ValueError(f"keypoints must be COCO's {len(COCO)}, or be named")
    short = ("_".join(w[0] if w in ("left", "right") else w for w in words_of(n)) for n in names)
    seen = {name: point[:2] for name, point in zip(short, points, strict=True) if point[2] > 0}
    if face := [seen[name] for name in COCO[:5] if name in seen]:
        seen.setdefault("head", np.mean(face, 0))
    if {"l_shoulder", "r_shoulder"} <= seen.keys():
        seen.setdefault("neck", (seen["l_shoulder"] + seen["r_shoulder"]) / 2)
    joints = np.array([[*seen[name], 1] if name in seen else [0, 0, 0] for name in OURS], float)
    return joints if joints.any() else None
