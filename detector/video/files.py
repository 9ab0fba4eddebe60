"""Video files, frame by frame in media time."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import av
from av.container import InputContainer

from detector.errors import Unreadable
from detector.video.decoding import MediaClock, frame_rate, open_file, video_stream
from detector.video.ring import Encoding, Ring

FRAMES_AHEAD = 16


def stated_seconds(container: InputContainer, stream: av.VideoStream) -> float | None:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration else None


class VideoFile:
    def __init__(self, path: Path) -> None:
        try:
            self.container = open_file(str(path))
        except av.FFmpegError:
            raise Unreadable("not an image or video, or too damaged to open") from None
        self.stream = video_stream(self.container)
        self.rate = frame_rate(self.stream)
        self.stated_seconds = stated_seconds(self.container, self.stream)
        self.seconds = 0.0  # decoded so far
        self.damaged_at_s: list[float] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.container.close()

    def frames(self, ring: Ring | None = None) -> Iterator[tuple[float, av.VideoFrame]]:
        """Every frame that can be decoded, with its time. A ring is given the packets."""
        clock, encoding, packets = MediaClock(self.rate), Encoding.of(self.stream), deque[Any]()
        for frame in self.decoded(packets.append if ring else lambda packet: None):
            time_s = clock.advance(frame.time)
            while ring and packets:
                ring.put(packets.popleft(), time_s, encoding)
            self.seconds = time_s + clock.interval_s
            if frame.is_corrupt:
                self.damaged_at_s.append(time_s)
            yield time_s, frame
        if not self.seconds:
            raise Unreadable("none of its frames can be decoded")

    def decoded(self, on_packet: Callable[[Any], object]) -> Iterator[av.VideoFrame]:
        try:
            for packet in self.container.demux(self.stream):
                if packet.size:
                    on_packet(packet)
                try:
                    yield from self.stream.decode(packet)
                except av.FFmpegError:
                    self.damaged_at_s.append(self.seconds)
        except av.FFmpegError:
            self.damaged_at_s.append(self.seconds)

    def warning(self) -> str | None:
        """What was wrong with the file, once it has been read."""
        if (stated := self.stated_seconds) and self.seconds < 0.95 * stated - 0.5:
            return f"the pictures stop at {self.seconds:.1f} s of {stated:.1f} s"
        if self.damaged_at_s:
            return f"damaged frames, the first at {self.damaged_at_s[0]:.1f} s"
        return None


@contextmanager
def decoded_ahead[Timed](frames: Iterator[Timed]) -> Iterator[Iterator[Timed]]:
    """Decodes on another core while the frames before are analysed."""
    with ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(next, frames, None) for _ in range(FRAMES_AHEAD))

        def take() -> Timed | None:
            coming.append(pool.submit(next, frames, None))
            return coming.popleft().result()

        yield iter(take, None)
