"""Footage to measure speed on: the scenes of `actors`, as a 1080p25 camera would send them.

It begins empty, then its people appear, and in the fourth act one of them falls.
"""

from fractions import Fraction
from pathlib import Path

import av

from detector.cache import cache_dir
from detector.video.actors import ACT_S, FALL_TIMES_S, FULL, RATE, SCENES, Walker, picture_of

VERSION = 1  # of what is drawn, since files are kept
SUBSTREAM = (640, 360)
BITS_PER_PIXEL_SECOND, KEYFRAME_EVERY_S = 2, 2
ACTS = ("empty", "calm", "calm", "fall", "calm", "calm", "calm", "calm")
ENTER_S, LAND_S = ACT_S, ACT_S * ACTS.index("fall") + FALL_TIMES_S[1]


def film(walkers: tuple[Walker, ...], act: str, size: tuple[int, int], path: Path) -> None:
    """With no B-frames and a steady bit rate, as cameras do it."""
    bits = str(BITS_PER_PIXEL_SECOND * size[0] * size[1])
    options = {"preset": "superfast", "bf": "0", "b": bits, "maxrate": bits, "bufsize": bits}
    with av.open(f"file:{path}", "w", "mp4") as container:
        stream = container.add_stream("libx264", RATE, options)
        stream.cctx.width, stream.cctx.height = size
        stream.cctx.gop_size = KEYFRAME_EVERY_S * RATE
        for index in range(round(ACT_S * RATE)):
            picture = picture_of(walkers, act, index / RATE)
            frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(*size, "yuv420p")
            frame.pts, frame.time_base = index, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def join(parts: list[Path], path: Path) -> None:
    with av.open(f"file:{path}", "w", "mp4") as joined:
        for number, part in enumerate(parts):
            with av.open(f"file:{part}") as source:
                stream = source.streams.video[0]
                if not number:
                    copy = joined.add_stream_from_template(stream)
                for packet in source.demux(stream):
                    if packet.pts is not None and stream.time_base:
                        packet.pts = packet.dts = packet.pts + round(
                            number * ACT_S / stream.time_base
                        )
                        packet.stream = copy
                        joined.mux(packet)


def footage(name: str, size: tuple[int, int] = FULL, acts: tuple[str, ...] = ACTS) -> Path:
    """Composed once, and kept in the cache."""
    folder = cache_dir() / f"scenes-{VERSION}-{size[1]}p"
    folder.mkdir(parents=True, exist_ok=True)
    parts = []
    for act in acts:
        walkers = () if act == "empty" else SCENES[name]
        parts.append(part := folder / (f"{name}-{act}.mp4" if walkers else "empty.mp4"))
        if not part.exists():
            film(walkers, act, size, draft := part.with_suffix(".part"))
            draft.replace(part)
    if not (path := folder / f"{name}-{''.join(act[0] for act in acts)}.mp4").exists():
        join(parts, draft := path.with_suffix(".part"))
        draft.replace(path)
    return path
