"""The rule of Qiu, Teng, Wei, Zhang, Zhong and Zhai (2022), kept as the yardstick for ours.

A counter rises when head and body have both dropped by more than a threshold since the last frame, and
resets otherwise; above four, it is a fall. The paper gives no frame rate and does not say what the body
is, so frames are 40 ms steps of the interpolated head and mid-hip tracks.
"""

import numpy as np

from detector.types import Floats

STEP_S = 0.04
STEPS = 5


def first_fall_s(track: Floats, threshold_px: float) -> float | None:
    """`track` has rows of time, the head's y and the hips' y."""
    times = np.arange(track[0, 0], track[-1, 0], STEP_S)
    head, hips = (np.diff(np.interp(times, track[:, 0], track[:, column])) for column in (1, 2))
    counter = 0
    for time_s, dropped in zip(times[1:], np.minimum(head, hips) > threshold_px, strict=True):
        counter = counter + 1 if dropped else 0
        if counter >= STEPS:
            return float(time_s)
    return None
