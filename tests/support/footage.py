"""Pictures and video for tests: composed here, or read from the folder of other people's data."""

import os
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from detector.video import demo
from detector.video.decoding import to_frame
from detector.vocabulary import Fault
from tests.support.processes import ROOT, unavailable


def shared(name):
    path = Path(os.environ.get("TEST_DATA_DIR") or ROOT.parent / "shared") / name
    return path if path.exists() else unavailable(f"{path} (see TEST_DATA_DIR)")


def grey(level, width=160, height=120):
    return np.full((height, width, 3), level, np.uint8)


def write_video(
    path, pictures, rate=10, codec="libx264", pix_fmt="yuv420p", rotation=0, options=None
):
    with av.open(f"file:{path}", "w") as container:
        stream = container.add_stream(codec, rate, options=options)
        stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
        stream.cctx.pix_fmt, stream.cctx.gop_size = pix_fmt, rate
        if rotation:
            stream.set_display_rotation(rotation)
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = index, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def street():
    return demo.gate(0)


def grainy(picture, seed):
    """With a sensor's noise, by which a still scene differs from a frozen one."""
    return cv2.add(picture, np.random.default_rng(seed).integers(0, 8, picture.shape, np.uint8))


def streaked(picture):
    return np.concatenate([picture[:200], picture[200:201].repeat(len(picture) - 200, 0)])


SPOILED = {
    "night": (Fault.DARK, lambda picture: picture // 16),
    "covered": (Fault.DARK, lambda picture: picture // 24 + 120),
    "out of focus": (Fault.SMEARED, lambda picture: cv2.GaussianBlur(picture, (0, 0), 8)),
    "lost packets": (Fault.SMEARED, streaked),
    "nudged": (Fault.MOVED, lambda picture: np.roll(picture, 50, 1)),
    "turned": (
        Fault.MOVED,
        lambda picture: demo.photo()[: len(picture), : picture.shape[1]].copy(),
    ),
}


def decoded(picture, time_s=0):
    """As a decoder would give it."""
    return to_frame(av.VideoFrame.from_ndarray(picture, "rgb24"), time_s)
