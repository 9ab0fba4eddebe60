"""A short look at a stream: one picture, and what kind of stream it is."""

import time
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import av
import numpy as np

from detector.errors import Unreadable
from detector.sources import Problem, Source
from detector.types import Picture
from detector.video import streams
from detector.video.decoding import frame_rate, to_picture, video_stream

WATCH_S, GIVE_UP_S = 1.5, 12  # cameras may send a keyframe only every ten seconds
MOST_FRAMES = 40
CODECS = {"h264": "H.264", "hevc": "H.265", "mjpeg": "MJPEG"}


@dataclass(frozen=True)
class Sample:
    picture: Picture
    codec: str
    rate: float


def sample(url: str, source: Source) -> Sample:
    began_s, arrivals_s, stamps_s, latest = time.monotonic(), [], [], None
    with streams.open_stream(url, source.networks) as container:
        stream = video_stream(container)
        codec, rate = stream.cctx.codec.canonical_name, frame_rate(stream)
        has_clock, in_bulk = container.format.name != "mpjpeg", streams.arrives_in_bulk(container)
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                for latest in stream.decode(packet):
                    arrivals_s.append(time.monotonic())
                    stamps_s.append(latest.time or 0)
            until_s = arrivals_s[0] + WATCH_S if arrivals_s else began_s + GIVE_UP_S
            if len(arrivals_s) >= MOST_FRAMES or time.monotonic() > until_s:
                break
    if latest is None:
        raise Unreadable(Problem.NO_PICTURES)
    # What a stream says of its rate is often a default, so it is measured.
    if len(arrivals_s) > 2 and has_clock and (interval_s := median(np.diff(stamps_s))) > 0:
        rate = 1 / interval_s
    elif len(arrivals_s) > 1 and not in_bulk:
        rate = (len(arrivals_s) - 1) / (arrivals_s[-1] - arrivals_s[0])
    return Sample(
        to_picture(latest, source.rotation), CODECS.get(codec, codec.upper()), float(rate)
    )
