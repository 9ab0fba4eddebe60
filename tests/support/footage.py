"""Pictures and video for tests: composed here, or read from the folder of other people's data."""

import os
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from tests.support.processes import ROOT, unavailable


def shared(name):
    path = Path(os.environ.get("TEST_DATA_DIR") or ROOT.parent / "shared") / name
    return path if path.exists() else unavailable(f"{path} (see TEST_DATA_DIR)")


def grey(level, width=160, height=120):
    return np.full((height, width, 3), level, np.uint8)


def write_video(path, pictures, rate=10, codec="libx264", pix_fmt="yuv420p", rotation=0):
    with av.open(f"file:{path}", "w") as container:
        stream = container.add_stream(codec, rate)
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
