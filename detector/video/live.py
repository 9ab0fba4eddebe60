"""Reads one camera for as long as it is wanted, reconnecting by itself. A file plays in a loop."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import Any

import av
from av.container import InputContainer

from detector.errors import Unreadable
from detector.frames import YuvFrame
from detector.sources import PASSWORD_RETRY_S, UNREACHABLE, Problem, Source
from detector.video import streams
from detector.video.decoding import MediaClock, Sampler, frame_rate, to_frame, video_stream
from detector.video.ring import Encoding, Ring
from detector.video.timing import Arrival, Backlog, Pacer

FIRST_RETRY_S, LAST_RETRY_S = 0.5, 4.0
LONGEST_GAP_S, NO_PICTURE_FOR_S = 5.0, 25


class LiveReader:
    def __init__(
        self,
        source: Source,
        rate: float,
        on_frame: Callable[[YuvFrame], None],
        on_problem: Callable[[str], None],
    ) -> None:
        """Frames come at up to `rate` a second, timed by `time.monotonic` when they arrived."""
        self.source, self.on_frame, self.on_problem = source, on_frame, on_problem
        self.sampler, self.ring = Sampler(rate), Ring()
        self.stopping = threading.Event()
        self.delivered, self.refused_s = False, -inf
        self.decoding_since_s = inf  # reading times out by itself, but decoding cannot

    def run(self) -> None:
        retry_s = FIRST_RETRY_S
        while not self.stopping.is_set():
            self.delivered, began_s = False, time.monotonic()
            self.on_problem(problem := self.try_streams())
            retry_s = FIRST_RETRY_S if self.delivered else min(2 * retry_s, LAST_RETRY_S)
            wait_s = PASSWORD_RETRY_S if problem == Problem.WRONG_PASSWORD else retry_s
            self.stopping.wait(began_s + wait_s - time.monotonic())

    def stop(self) -> None:
        self.stopping.set()

    def try_streams(self) -> str:
        """They are all on one camera, so the next is tried only if the one before is at fault itself."""
        *substreams, main = self.source.urls
        for url in substreams:
            if time.monotonic() - self.refused_s >= PASSWORD_RETRY_S:
                problem = self.connect(url)
                if self.delivered or problem in UNREACHABLE:
                    return problem
                if problem == Problem.WRONG_PASSWORD:  # some cameras say so of a wrong path
                    self.refused_s = time.monotonic()
        return self.connect(main)

    def connect(self, url: str) -> str:
        """Plays the stream until it ends, and returns why it did."""
        try:
            with streams.open_stream(url, self.source.networks) as container:
                self.play(container)
        except Unreadable as error:
            return str(error)
        return Problem.ENDED if self.delivered else Problem.NO_PICTURES

    def play(self, container: InputContainer) -> None:
        """Reading never waits for decoding, so packets cannot pile up unseen in the network."""
        stream, backlog = video_stream(container), Backlog()
        stream.cctx.thread_count = 1
        clock = MediaClock(frame_rate(stream), LONGEST_GAP_S)
        pacer = Pacer(time.monotonic()) if streams.arrives_in_bulk(container) else None
        with ThreadPoolExecutor(1) as pool:
            decoding = pool.submit(self.decode, stream, backlog)
            try:
                for packet in container.demux(stream):
                    time_s = now_s = time.monotonic()
                    if pacer:
                        stamp_s = (
                            None if packet.dts is None else float(packet.dts * packet.time_base)
                        )
                        time_s = pacer.due_s(clock.advance(stamp_s), now_s)
                    if self.stopping.wait(time_s - now_s) or decoding.done():
                        break
                    backlog.put(Arrival(packet, time_s))
            finally:
                backlog.close()
            decoding.result()

    def frames_in(self, stream: av.VideoStream, packet: Any) -> list[av.VideoFrame]:
        self.decoding_since_s = time.monotonic()
        try:
            return stream.decode(packet)
        except av.FFmpegError:  # a damaged packet; the next keyframe mends it
            return []
        finally:
            self.decoding_since_s = inf

    def decode(self, stream: av.VideoStream, backlog: Backlog) -> None:
        encoding, is_intra_only = Encoding.of(stream), stream.cctx.codec.intra_only
        pictured_s = time.monotonic()
        while arrival := backlog.take():
            if is_intra_only and not self.sampler.is_due(arrival.time_s):
                continue  # no other frame needs it
            if arrival.packet.size:
                self.ring.put(arrival.packet, arrival.time_s, encoding)
            for frame in self.frames_in(stream, arrival.packet):
                pictured_s = arrival.time_s
                if self.sampler.wants(arrival.time_s):
                    encoding.rotation = self.source.rotation - frame.rotation
                    self.on_frame(to_frame(frame, arrival.time_s, self.source.rotation))
                    self.delivered = True
            if arrival.time_s - pictured_s > NO_PICTURE_FOR_S:
                raise Unreadable(Problem.NO_PICTURES)
