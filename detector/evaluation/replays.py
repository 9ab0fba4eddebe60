"""Other ways in which a camera could have seen the same clip."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from detector import crops
from detector.frames import Frame
from detector.pipeline import FRAMES_PER_SECOND
from detector.types import Picture
from detector.video.decoding import Sampler, to_frame, to_picture
from detector.video.files import VideoFile


def mirrored(picture: Picture) -> Picture:
    return np.asarray(cv2.flip(picture, 1))


def darkened(picture: Picture) -> Picture:
    noise = np.random.default_rng(int(picture[::16, ::16].sum())).normal(
        0, 2, (*picture.shape[:2], 1)
    )
    return (picture * 0.35 + noise).clip(0, 255).astype(np.uint8)


def shrunk(picture: Picture) -> Picture:
    """A third as wide as the 720p frame in which it lies."""
    small = crops.fitted(picture, 426)
    frame = np.full((720, 1280, 3), crops.PADDING[0], np.uint8)
    frame[200 : 200 + small.shape[0], 500 : 500 + small.shape[1]] = small
    return frame


@dataclass(frozen=True)
class Replay:
    change: Callable[[Picture], Picture] | None = None
    rate: float = FRAMES_PER_SECOND
    dropped_share: float = 0

    def frames(self, path: Path) -> Iterator[Frame]:
        sampler, rng = Sampler(self.rate), np.random.default_rng(0)
        with VideoFile(path) as video:
            for time_s, frame in video.frames():
                if sampler.wants(time_s) and rng.random() >= self.dropped_share:
                    yield (
                        Frame(self.change(to_picture(frame)), time_s)
                        if self.change
                        else to_frame(frame, time_s)
                    )


PLAIN = Replay()
REPLAYS = {
    "mirrored": Replay(mirrored),
    "shrunk": Replay(shrunk),
    "darkened": Replay(darkened),
    "5 fps": Replay(rate=5),
    "uneven": Replay(dropped_share=0.3),
}
