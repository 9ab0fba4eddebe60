"""Writes pictures as H.264 video that any browser plays."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av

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
        frame = av.VideoFrame.from_ndarray(picture, "rgb24")
        if self.last_pts < 0:
            self.stream.cctx.width = frame.width + frame.width % 2
            self.stream.cctx.height = frame.height + frame.height % 2
        self.last_pts = max(self.last_pts + 1, round(time_s / TIME_BASE))
        frame.pts, frame.time_base = self.last_pts, TIME_BASE
        self.container.mux(self.stream.encode(frame))
