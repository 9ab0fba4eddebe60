"""A camera's last seconds, kept as the compressed packets that it sent."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Self, cast

import av

KEPT_S, MOST_BYTES = 25, 64 * 2**20


@dataclass(eq=False)
class Encoding:
    """All that decoding one connection's packets takes."""

    codec: str
    extradata: bytes | None
    width: int
    height: int
    pix_fmt: str | None
    rotation: int = 0  # clockwise, with what the stream says of itself

    @classmethod
    def of(cls, stream: av.VideoStream) -> Self:
        context = stream.cctx
        return cls(context.name, context.extradata, context.width, context.height, context.pix_fmt)

    def decoder(self) -> av.VideoCodecContext:
        context = cast(av.VideoCodecContext, av.CodecContext.create(self.codec, "r"))
        context.extradata, context.width, context.height = self.extradata, self.width, self.height
        if self.pix_fmt:
            context.pix_fmt = self.pix_fmt
        context.thread_count = 1
        return context


@dataclass
class Run:
    """The packets from one keyframe to the next, each with the time that it arrived."""

    encoding: Encoding
    packets: list[tuple[float, bytes]] = field(default_factory=list, repr=False)

    @property
    def start_s(self) -> float:
        return self.packets[0][0]


type Footage = list[Run]


def bytes_in(footage: Footage) -> int:
    return sum(len(data) for run in footage for _, data in run.packets)


def replay(footage: Footage) -> Iterator[tuple[float, av.VideoFrame, int]]:
    """Each frame with the time that it had when live, and the degrees to turn it clockwise."""
    for encoding, runs in groupby(footage, lambda run: run.encoding):
        decoder = encoding.decoder()
        for time_s, data in (packet for run in runs for packet in run.packets):
            with suppress(av.FFmpegError):
                for frame in decoder.decode(av.Packet(data)):
                    yield time_s, frame, encoding.rotation + frame.rotation


class Ring:
    def __init__(self) -> None:
        self.runs: deque[Run] = deque()
        self.size, self.lock = 0, threading.Lock()

    def put(self, packet: "av.Packet[Any]", time_s: float, encoding: Encoding) -> None:
        with self.lock:
            if packet.is_keyframe or not self.runs or self.runs[-1].encoding is not encoding:
                self.runs.append(Run(encoding))
            self.runs[-1].packets.append((time_s, bytes(packet)))
            self.size += packet.size
            while self.size > MOST_BYTES or (
                len(self.runs) > 1 and self.runs[1].start_s <= time_s - KEPT_S
            ):
                self.size -= bytes_in([self.runs.popleft()])

    def cut(self, from_s: float, until_s: float) -> Footage:
        """From the keyframe before `from_s`."""
        with self.lock:
            return [
                Run(run.encoding, [packet for packet in run.packets if packet[0] <= until_s])
                for run in self.runs
                if run.start_s <= until_s and run.packets[-1][0] >= from_s
            ]
