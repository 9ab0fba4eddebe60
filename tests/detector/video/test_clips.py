"""From a stream, through the real reader and its ring, to the file that a browser gets."""

import pickle
import threading

import av
import numpy as np
import pytest

from detector.masks import MASK_COLOUR
from detector.overlay import Overlay
from detector.sources import Source
from detector.video import clips, ring
from detector.video.live import LiveReader
from tests.support.footage import write_video
from tests.support.processes import wait_for

MASK = ((0.75, 0), (1, 0), (1, 0.25), (0.75, 0.25))


def picture(number, width=320, height=192):
    """Its number as its brightness, with a chequered patch for a face."""
    made = np.full((height, width, 3), 40 + 4 * number, np.uint8)
    made[-64:, :64] = 255 * (np.indices((64, 64)) // 8).sum(0)[..., None] % 510
    return made


def read(path, seconds, **options):
    frames = []
    reader = LiveReader(Source((str(path),), **options), 10, frames.append, lambda _: None)
    (thread := threading.Thread(target=reader.run)).start()
    wait_for(lambda: frames and frames[-1].time_s - frames[0].time_s > seconds)
    reader.stop()
    thread.join()
    return frames, reader.ring


def rendered(kept, overlays, path):
    footage = pickle.loads(pickle.dumps(kept.cut(overlays[0].time_s, overlays[-1].time_s)))
    assert clips.render(footage, overlays, path) == overlays[0].time_s
    with av.open(path) as clip:
        context = clip.streams.video[0].cctx
        assert (context.name, context.pix_fmt) == ("h264", "yuv420p")
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in clip.decode()]


def plain(frame, faces=(), masks=()):
    return Overlay(frame.time_s, max(frame.picture.shape), faces, masks, False, ())


@pytest.mark.parametrize(
    ("name", "encoding", "options"),
    [
        ("h264.mp4", {}, {}),
        ("h264.ts", {}, {}),
        ("hevc.mp4", {"codec": "libx265", "options": {"x265-params": "log-level=0"}}, {}),
        ("mjpeg.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}, {}),
        ("phone.mp4", {"rotation": 90}, {}),
        ("both.mp4", {"rotation": 90}, {"rotation": 270}),
    ],
)
def test_a_clip_shows_the_very_frames_that_were_analysed(tmp_path, name, encoding, options):
    video = write_video(tmp_path / name, [picture(n) for n in range(40)], 25, **encoding)
    frames, kept = read(video, 2.2, **options)  # past the file's end, so over a reconnection
    wanted = frames[4:]
    shown = rendered(kept, [plain(frame) for frame in wanted], path := tmp_path / "clip.mp4")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    for frame, (time_s, seen) in zip(wanted, shown, strict=True):
        assert time_s == pytest.approx(frame.time_s - wanted[0].time_s, abs=0.001)
        assert np.median(abs(seen.astype(int) - frame.picture)) <= 3


def test_a_large_stream_is_shrunk_masked_throughout_and_blurred_ahead(tmp_path):
    video = write_video(tmp_path / "in.mp4", [picture(n, 1920, 1080) for n in range(12)], 10)
    frames, kept = read(video, 0.7)
    face = np.array([0, 1016, 64, 1080.0])
    overlays = [plain(frames[0]), plain(frames[1], [face]), plain(frames[-1], masks=[MASK])]
    (_, first), _, (_, last) = rendered(kept, overlays, tmp_path / "clip.mp4")
    assert first.shape == (720, 1280, 3)
    assert first[-36:, :36].std() < 20 < last[-36:, :36].std()
    assert abs(first[:170, 970:].astype(int) - MASK_COLOUR).max() <= 4


def packet(size, is_keyframe):
    made = av.Packet(bytes(size))
    made.is_keyframe = is_keyframe
    return made


@pytest.mark.parametrize(("size", "oldest_s"), [(10, 74), (1000, 90)])
def test_the_ring_is_bounded_in_time_and_in_bytes(monkeypatch, size, oldest_s):
    monkeypatch.setattr(ring, "MOST_BYTES", 10_000)
    kept, encoding = ring.Ring(), ring.Encoding("h264", None, 0, 0, None)
    for time_s in range(100):
        kept.put(packet(size, time_s % 2 == 0), time_s, encoding)
    assert kept.cut(0, 100)[0].start_s == oldest_s
    assert [time_s for run in kept.cut(93, 96) for time_s, _ in run.packets] == [92, 93, 94, 95, 96]
