"""Writes pictures as H.264 video that any browser plays."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from detector.crops import resized
from detector.types import Picture

TIME_BASE = Fraction(1, 90_000)


class VideoWriter:
    def __init__(self, path: Path, rate: float, *, quick: bool = False) -> None:
        """`quick` trades size for processor time, and keeps to one core."""
        self.container = av.open(
            f"file:{path}", "w", "mp4", container_options={"movflags": "faststart"}
        )
        options = {"preset": "ultrafast", "crf": "27", "threads": "1"} if quick else {}
        self.stream = self.container.add_stream(
            "libx264",
            Fraction(rate).limit_denominator(1001),
            {"preset": "veryfast", "bf": "0"} | options,
        )
        self.stream.cctx.time_base = TIME_BASE
        self.stream.cctx.gop_size = max(1, round(rate))
        self.last_pts = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.container:
            if self.last_pts >= 0:
                self.container.mux(self.stream.encode())

    def write(self, picture: Picture, time_s: float) -> None:
        """The first picture sets the size, made even as H.264 needs it."""
        context, (height, width) = self.stream.cctx, picture.shape[:2]
        if self.last_pts < 0:
            context.width, context.height = width + width % 2, height + height % 2
        if (width, height) != (context.width, context.height):
            picture = resized(picture, context.width, context.height)
        planes = np.asarray(
            cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), np.uint8
        )  # FFmpeg's is slower
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        self.last_pts = max(self.last_pts + 1, round(time_s / TIME_BASE))
        frame.pts, frame.time_base = self.last_pts, TIME_BASE
        self.container.mux(self.stream.encode(frame))
