import threading
import time
from itertools import cycle, pairwise
from urllib.parse import quote

import pytest

from detector.drawing import jpeg
from detector.sources import Problem
from detector.video import hosts
from tests.support.cameras import RtspCamera, http_server, send_bytes, send_mjpeg
from tests.support.footage import grey, write_video
from tests.support.processes import wait_for
from tests.support.reading import reading
from tests.support.services import MediaMtx

pytestmark = pytest.mark.slow


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / "clip.mp4", [grey(4 * n) for n in range(50)], rate=25)


def assert_plays_at_its_own_speed(address):
    with reading(address) as (frames, _):
        wait_for(lambda: len(frames) >= 40)
    times = [frame.time_s for frame, _ in frames[:40]]
    assert frames[-1][0].picture.shape == (120, 160, 3)
    assert all(later > earlier for earlier, later in pairwise(times))
    assert frames[39][1] - frames[0][1] > 2  # not in one rush
    assert len({frame.picture[0, 0, 0] for frame, _ in frames}) > 10


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://127.0.0.1:{0.port}/gate",
        "rtsps://127.0.0.1:{0.tls_port}/gate",
        "http://127.0.0.1:{0.hls_port}/gate/index.m3u8",
    ],
)
def test_a_camera_is_read(mediamtx, clip, address):
    with RtspCamera(clip, mediamtx.url("gate")):
        assert_plays_at_its_own_speed(address.format(mediamtx))


def test_hls_over_https_is_read(tmp_path, clip):
    with (
        MediaMtx(tmp_path, hlsEncryption=True) as server,
        RtspCamera(clip, server.url("private/gate")),
    ):
        stream = f"127.0.0.1:{server.hls_port}/private/gate/index.m3u8"
        assert_plays_at_its_own_speed(
            f"https://{server.USER}:{quote(server.PASSWORD, safe='')}@{stream}"
        )
        with reading(f"https://{stream}") as (_, problems):
            assert wait_for(lambda: problems) == [Problem.WRONG_PASSWORD]


def test_a_public_host_must_have_a_valid_certificate(mediamtx, clip, monkeypatch):
    monkeypatch.setattr(hosts, "is_public", lambda host: True)
    address = f"rtsps://127.0.0.1:{mediamtx.tls_port}/gate"
    with RtspCamera(clip, mediamtx.url("gate")), reading(address) as (frames, problems):
        wait_for(lambda: len(problems) > 1)
    assert frames == []
    assert "certificate" in problems[0]


def test_mjpeg_is_read():
    with http_server(lambda h: send_mjpeg(h, cycle([jpeg(grey(4 * n)) for n in range(50)]))) as url:
        assert_plays_at_its_own_speed(f"{url}/video")


def test_a_file_plays_in_a_loop(clip):
    assert_plays_at_its_own_speed(str(clip))


def test_a_camera_that_comes_back_is_read_again(mediamtx, clip):
    with reading(mediamtx.url("gate")) as (frames, problems):
        wait_for(lambda: Problem.WRONG_PATH in problems)
        with RtspCamera(clip, mediamtx.url("gate")):
            wait_for(lambda: frames)
            mediamtx.stop()
        wait_for(lambda: Problem.REFUSED in problems)
        frames.clear()
        mediamtx.start()
        with RtspCamera(clip, mediamtx.url("gate")):
            assert wait_for(lambda: frames)


def test_a_decoder_that_cannot_keep_up_skips_ahead(mediamtx, clip):
    with (
        RtspCamera(clip, mediamtx.url("gate")),
        reading(mediamtx.url("gate"), seconds_per_frame=0.6) as (frames, _),
    ):
        wait_for(lambda: len(frames) >= 20)
    # Taken in order, these frames would span two seconds.
    assert frames[19][0].time_s - frames[0][0].time_s > 7


def test_the_right_password_opens_a_stream_and_a_wrong_one_is_tried_once(mediamtx, clip):
    def address(password):
        return mediamtx.url("private/gate").replace(
            "//", f"//{mediamtx.USER}:{quote(password, safe='')}@"
        )

    with RtspCamera(clip, mediamtx.url("private/gate")):
        with reading(address(mediamtx.PASSWORD)) as (frames, _):
            wait_for(lambda: frames)
        with reading(address("canary")) as (frames, problems):
            wait_for(lambda: problems)
            time.sleep(6)
    assert (frames, problems) == ([], [Problem.WRONG_PASSWORD])


def test_a_camera_that_goes_silent_is_given_up_and_called_again():
    calls, done = [], threading.Event()

    def stall(handler):
        calls.append(handler)
        send_mjpeg(handler, [jpeg(grey(9))] * 30)
        done.wait()

    with http_server(stall) as url, reading(url) as (frames, problems):
        try:
            wait_for(lambda: len(calls) > 1)
        finally:
            done.set()
    assert frames
    assert problems[0] == Problem.NO_ANSWER


def test_a_web_page_is_named_as_no_video_without_quoting_the_address():
    with (
        http_server(lambda h: send_bytes(h, b"<html>Log in</html>", "text/html")) as url,
        reading(url.replace("//", "//user:canary@")) as (_, problems),
    ):
        assert wait_for(lambda: problems)[0] == "This address does not give a video stream"


def test_a_playlist_cannot_lead_to_a_local_file(tmp_path):
    secret = write_video(tmp_path / "secret.ts", [grey(9)] * 20)
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nfile://{secret}\n#EXT-X-ENDLIST\n"
    with (
        http_server(lambda h: send_bytes(h, playlist.encode(), "application/x-mpegurl")) as url,
        reading(f"{url}/index.m3u8") as (frames, problems),
    ):
        wait_for(lambda: problems)
    assert frames == []
