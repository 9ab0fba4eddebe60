"""What files and live streams share: the video stream, its clock, and its pictures."""

from math import inf

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.reformatter import ColorRange

from detector.errors import Unreadable
from detector.frames import YuvFrame, rgb_matrix
from detector.types import Picture

# FFmpeg would also play text files as pictures, and follow playlists to other files.
FILE_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,m4v,flv,asf,ogg,mxf,dv,rm,nut,ivf,obu,"
    "h264,hevc,mjpeg,jpeg_pipe,gif,dhav,yuv4mpegpipe"
)
ASSUMED_RATE = 25
TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def open_file(path: str) -> InputContainer:
    return av.open(f"file:{path}", "r", container_options={"format_whitelist": FILE_FORMATS})


def video_stream(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        if not stream.disposition & Disposition.attached_pic:
            if stream.cctx is None:
                raise Unreadable("its video codec is not supported")
            return stream
    raise Unreadable("it holds no video")


def frame_rate(stream: av.VideoStream) -> float:
    if stream.container.format.flags & Flags.no_timestamps.value and stream.cctx.framerate:
        return float(stream.cctx.framerate)  # a raw stream, for which FFmpeg assumes a rate
    return float(stream.average_rate or stream.guessed_rate or ASSUMED_RATE)


def to_picture(frame: av.VideoFrame, clockwise_degrees: int = 0) -> Picture:
    rgb = frame.to_ndarray(format="rgb24", threads=1)
    turns = round((frame.rotation - clockwise_degrees) / 90)
    return np.ascontiguousarray(np.rot90(rgb, turns), np.uint8)


def to_frame(frame: av.VideoFrame, time_s: float, clockwise_degrees: int = 0) -> YuvFrame:
    """It shares the decoder's memory, unless it has to be converted or turned."""
    turns = round((frame.rotation - clockwise_degrees) / 90)
    if frame.format.name not in ("yuv420p", "yuvj420p"):
        frame = av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24", threads=1), "rgb24")
        frame = frame.reformat(
            format="yuv420p", dst_colorspace="ITU601", dst_color_range="MPEG", threads=1
        )
    planes = [
        np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]
        for plane in frame.planes
    ]
    if turns % 4:
        planes = [np.asarray(cv2.rotate(plane, TURNS[turns % 4])) for plane in planes]
    is_full_range = frame.format.name == "yuvj420p" or frame.color_range == ColorRange.JPEG
    return YuvFrame(planes, rgb_matrix(frame.colorspace, is_full_range=is_full_range), time_s)


class MediaClock:
    """Seconds since the first frame, always rising, whatever the timestamps do."""

    def __init__(self, rate: float, longest_gap_s: float = inf) -> None:
        self.interval_s, self.longest_gap_s = 1 / rate, longest_gap_s
        self.stamp_s: float | None = None
        self.time_s = -self.interval_s

    def advance(self, stamp_s: float | None) -> float:
        gap_s = 0 if stamp_s is None or self.stamp_s is None else stamp_s - self.stamp_s
        self.time_s += gap_s if 0 < gap_s <= self.longest_gap_s else self.interval_s
        self.stamp_s = stamp_s
        return self.time_s


class Sampler:
    """Picks frames at a steady rate from any faster stream."""

    def __init__(self, rate: float) -> None:
        self.interval_s, self.due_s = 1 / rate, -inf

    def is_due(self, time_s: float) -> bool:
        # The allowance keeps jitter from costing frames of a stream that has just this rate.
        return time_s >= self.due_s - self.interval_s / 4

    def wants(self, time_s: float) -> bool:
        if not self.is_due(time_s):
            return False
        on_time = time_s - self.due_s < self.interval_s
        self.due_s = (self.due_s if on_time else time_s) + self.interval_s
        return True
