"""Streams as cameras really send them."""

import time
from fractions import Fraction
from io import BytesIO
from itertools import chain, cycle, pairwise, repeat

import av
import numpy as np
import pytest

from detector.drawing import jpeg
from detector.sources import Problem, Source
from detector.video.sampling import sample
from tests.support.cameras import RtspCamera, http_server, send_mjpeg
from tests.support.footage import grey, write_video
from tests.support.processes import wait_for
from tests.support.reading import reading

pytestmark = pytest.mark.slow

RATE, TICKS = 20, 90_000
TIMESTAMPS = {
    "missing": lambda n: None,
    "repeated": lambda n: 5.0,
    "jumping": lambda n: n / RATE + 3600 * (n // 10),
    "backward": lambda n: 100 + n / RATE - 7 * (n // 10),
    "variable rate": lambda n: (n + 0.9 * (n % 3 == 0)) / RATE,
}


def ramp(count=50, **size):
    return [grey(20 + 4 * n, **size) for n in range(count)]


def stamped(packet, seconds):
    """A transport-stream packet with other timestamps, which no muxer would agree to write."""
    start = packet.find(b"\x00\x00\x01\xe0")
    if not packet[1] & 0x40 or start < 0:
        return packet
    packet, fields = bytearray(packet), packet[start + 8]
    if seconds is None:
        packet[start + 7], packet[start + 9 : start + 9 + fields] = 0, b"\xff" * fields
        return packet
    ticks = round(seconds * TICKS)
    bits = (ticks >> 30 << 33 | (ticks >> 15 & 0x7FFF) << 17 | (ticks & 0x7FFF) << 1) | 0x0100010001
    for at in range(start + 9, start + 9 + fields, 5):
        packet[at : at + 5] = (bits | (packet[at] & 0xF0) << 32).to_bytes(5)
    return packet


def transport_stream(pictures, stamp_of=lambda n: n / RATE):
    """The bytes of each frame."""
    with av.open(file := BytesIO(), "w", "mpegts") as container:
        stream = container.add_stream("libx264", RATE, options={"tune": "zerolatency", "g": "10"})
        stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            container.mux(stream.encode(frame))
    data, frames = file.getvalue(), [b""]
    for packet in (data[at : at + 188] for at in range(0, len(data), 188)):
        if packet[1] & 0x40 and b"\x00\x00\x01\xe0" in packet:
            frames.append(b"")
        frames[-1] += stamped(packet, stamp_of(len(frames) - 2))
    return frames


def broadcast(frames):
    def respond(handler):
        handler.send_response(200)
        handler.end_headers()
        for frame in cycle(frames):
            handler.wfile.write(frame)
            time.sleep(1 / RATE)

    return http_server(respond)


def assert_flows_on_the_servers_clock(url):
    with reading(url) as (frames, problems):
        wait_for(lambda: len(frames) >= 30)
        assert problems == []
    assert all(later.time_s > earlier.time_s for (earlier, _), (later, _) in pairwise(frames))
    assert all(0 <= taken_s - frame.time_s < 10 for frame, taken_s in frames)
    assert len({frame.picture[0, 0, 0] for frame, _ in frames}) > 10
    return [frame.picture for frame, _ in frames]


@pytest.mark.parametrize(
    ("codec", "pix_fmt", "name"),
    [
        ("libx264", "yuv420p", "H.264"),
        ("libx265", "yuv420p", "H.265"),
        ("mjpeg", "yuvj420p", "MJPEG"),
    ],
)
def test_each_codec_is_read_and_described(mediamtx, tmp_path, codec, pix_fmt, name):
    options = {"huffman": "default", "force_duplicated_matrix": "1"} if codec == "mjpeg" else {}
    clip = write_video(tmp_path / "clip.mp4", ramp(), 25, codec, pix_fmt, options=options)
    with RtspCamera(clip, url := mediamtx.url("gate")):
        found = sample(url, Source(()))
        assert (found.codec, found.picture.shape, round(found.rate)) == (name, (120, 160, 3), 25)
        assert_flows_on_the_servers_clock(url)


@pytest.mark.parametrize("kind", TIMESTAMPS)
def test_a_cameras_clock_does_not_matter(kind):
    with broadcast(transport_stream(ramp(), TIMESTAMPS[kind])) as url:
        assert_flows_on_the_servers_clock(url)


def test_h264_may_change_its_size():
    with broadcast(
        transport_stream(ramp(25)) + transport_stream(ramp(25, width=320, height=180))
    ) as url:
        assert {picture.shape[:2] for picture in assert_flows_on_the_servers_clock(url)} == {
            (120, 160),
            (180, 320),
        }


def test_mjpeg_may_change_its_size():
    pictures = cycle(map(jpeg, ramp(25) + ramp(25, width=320, height=180)))
    with http_server(lambda handler: send_mjpeg(handler, pictures)) as url:
        assert {picture.shape[:2] for picture in assert_flows_on_the_servers_clock(url)} == {
            (120, 160),
            (180, 320),
        }


def test_damaged_packets_are_got_past():
    frames = transport_stream(ramp())
    with broadcast(
        [frame[:100] + frame[140:] if n % 17 == 16 else frame for n, frame in enumerate(frames)]
    ) as url:
        assert_flows_on_the_servers_clock(url)


@pytest.mark.parametrize(("stored", "set_by_admin"), [(-90, 0), (0, 90), (90, 180)])
def test_a_camera_on_its_side_is_turned_upright(tmp_path, stored, set_by_admin):
    upright = grey(0, 120, 160)
    upright[:40] = 255
    clip = write_video(tmp_path / "clip.mp4", [np.rot90(upright)] * 10, rotation=stored)
    with reading(str(clip), rotation=set_by_admin) as (frames, _):
        picture = wait_for(lambda: frames)[0][0].picture
    assert np.abs(picture.astype(int) - upright).mean() < 3


@pytest.mark.parametrize(("substream", "width"), [("sub", 160), ("absent", 320)])
def test_the_substream_is_analysed_if_it_works(mediamtx, tmp_path, substream, width):
    with (
        RtspCamera(write_video(tmp_path / "main.mp4", ramp(width=320)), mediamtx.url("main")),
        RtspCamera(write_video(tmp_path / "sub.mp4", ramp()), mediamtx.url("sub")),
        reading(mediamtx.url(substream), mediamtx.url("main")) as (frames, _),
    ):
        assert wait_for(lambda: frames)[0][0].picture.shape[1] == width


@pytest.mark.parametrize("filler", ["empty lines", "damaged pictures"])
def test_a_stream_that_stays_open_without_pictures_is_opened_anew(monkeypatch, filler):
    monkeypatch.setattr("detector.video.hosts.SILENCE_S", 1)
    monkeypatch.setattr("detector.video.live.NO_PICTURE_FOR_S", 1)
    requests = []

    def respond(handler):
        requests.append(handler)
        good = list(map(jpeg, ramp(30)))
        send_mjpeg(
            handler, chain(good, repeat(good[0][:30]) if filler == "damaged pictures" else ())
        )
        while True:
            handler.wfile.write(b"\r\n")
            time.sleep(0.05)

    with http_server(respond) as url, reading(url) as (frames, problems):
        wait_for(lambda: requests[1:])
    assert frames
    assert problems[0] in (Problem.NO_ANSWER, Problem.NO_PICTURES)
