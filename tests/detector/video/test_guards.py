"""Where an address may lead, and who gets the password. Every server here is the test's own."""

import re
from base64 import b64decode
from hashlib import md5
from itertools import repeat
from urllib.parse import quote

import pytest

from detector.drawing import jpeg
from detector.errors import Unreadable
from detector.sources import Networks, Problem, Source
from detector.video.sampling import sample
from tests.support.cameras import (
    RtspCamera,
    http_server,
    rtsp_server,
    send_bytes,
    send_mjpeg,
    send_status,
)
from tests.support.footage import grey, write_video
from tests.support.processes import wait_for
from tests.support.reading import reading
from tests.support.services import MediaMtx

pytestmark = pytest.mark.slow

PASSWORD = "p@ss/w#rd?%23 +ü"
ONLY_THE_CAMERA, ELSEWHERE = Networks(("127.0.0.1/32",)), "127.0.0.2"
ASKS_FOR_A_PASSWORD = '401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"'


def with_password(url, password=PASSWORD):
    return url.replace("//", f"//viewer:{quote(password, safe='')}@", 1)


def outcome(url, networks=ONLY_THE_CAMERA):
    try:
        return sample(url, Source((), networks)).codec
    except Unreadable as error:
        return str(error)


def playlist(link):
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{link}\n#EXT-X-ENDLIST\n".encode()


@pytest.mark.parametrize(
    ("ip", "allowed", "admitted"),
    [
        ("192.168.1.20", (), True),
        ("169.254.0.7", (), False),
        ("169.254.0.7", ("169.254.0.0/16",), False),
        ("::ffff:169.254.0.7", (), False),
        ("fe80::1%eth0", (), False),
        ("224.0.0.1", (), False),
        ("::ffff:10.0.0.7", ("10.0.0.0/8",), True),
        ("fd00::7", ("10.0.0.0/8",), False),
    ],
)
def test_which_addresses_are_admitted(ip, allowed, admitted):
    assert Networks(allowed).admit(ip) == admitted


@pytest.mark.parametrize("way", ["directly", "redirect", "playlist"])
def test_http_never_reaches_a_host_outside_the_networks(way):
    reached = []

    def lead_away(handler):
        if way == "redirect":
            return send_status(handler, 302, Location=barred)
        return send_bytes(handler, playlist(f"{barred}/1.ts"), "application/x-mpegurl")

    with http_server(reached.append, ELSEWHERE) as barred, http_server(lead_away) as url:
        assert outcome(barred if way == "directly" else url) == Problem.BARRED
    assert reached == []


def test_a_name_is_checked_as_it_resolves():
    with rtsp_server(lambda _: "404 No") as (url, requests):
        assert (
            outcome(url.replace("127.0.0.1", "localhost"), Networks(("10.0.0.0/8",)))
            == Problem.BARRED
        )
    assert requests == []


def test_rtsp_is_not_redirected_outside_the_networks():
    with (
        rtsp_server(lambda _: "404 No", ELSEWHERE) as (barred, reached),
        rtsp_server(lambda _: f"302 Moved\r\nLocation: {barred}/a") as (url, _),
    ):
        assert (outcome(url), reached) == (Problem.BARRED, [])
        assert outcome(url, Networks()) == Problem.WRONG_PATH


def test_no_picture_is_taken_after_a_redirect_that_waits_for_the_password(tmp_path):
    def respond(headers):
        return (
            f"302 Moved\r\nLocation: {barred}" if headers["authorization"] else ASKS_FOR_A_PASSWORD
        )

    clip = write_video(tmp_path / "clip.mp4", [grey(4 * n) for n in range(50)], rate=25)
    with (
        MediaMtx(tmp_path, host=ELSEWHERE) as far,
        RtspCamera(clip, barred := far.url("a")),
        rtsp_server(respond) as (url, _),
    ):
        assert outcome(with_password(url), Networks()) == "H.264"
        assert outcome(with_password(url)) == Problem.BARRED


@pytest.mark.parametrize("scheme", ["file", "ftp", "tcp", "concat"])
def test_a_redirect_cannot_change_to_another_protocol(scheme):
    with rtsp_server(lambda _: None) as (target, reached):
        target = target.replace("rtsp", scheme)
        with (
            http_server(lambda handler: send_status(handler, 302, Location=target)) as web,
            rtsp_server(lambda _: f"302 Moved\r\nLocation: {target}") as (rtsp, _),
        ):
            assert outcome(web) == outcome(rtsp) == Problem.WRONG_PROTOCOL
    assert reached == []


def test_a_redirected_playlist_is_played_and_another_host_gets_no_password(tmp_path):
    segment, logins = write_video(tmp_path / "1.ts", [grey(9)] * 20).read_bytes(), []

    def relay(handler):
        logins.append(handler.headers["authorization"])
        files = {"/far/list": playlist("1.ts"), "/far/1.ts": segment}
        send_bytes(handler, files[handler.path], "application/octet-stream")

    def camera(handler):
        if handler.headers["authorization"]:
            return send_status(handler, 302, Location=f"{far}/far/list")
        return send_status(handler, 401, WWW_Authenticate="Basic")

    with http_server(relay, ELSEWHERE) as far, http_server(camera) as url:
        assert outcome(with_password(url), Networks()) == "H.264"
    assert set(logins) == {None}


def test_rtsp_gets_the_password_unchanged_and_only_once():
    with rtsp_server(lambda _: ASKS_FOR_A_PASSWORD) as (url, requests):
        assert outcome(with_password(url)) == Problem.WRONG_PASSWORD
    logins = [
        b64decode(r["authorization"].split()[1]).decode() for r in requests if r["authorization"]
    ]
    assert logins == [f"viewer:{PASSWORD}"]


def digest_is_right(header):
    def hashed(*parts):
        return md5(":".join(parts).encode()).hexdigest()

    given = dict(re.findall(r'(\w+)="([^"]*)"', header))
    return given["response"] == hashed(
        hashed("viewer", "camera", PASSWORD), given["nonce"], hashed("GET", given["uri"])
    )


@pytest.mark.parametrize("scheme", ["Basic", "Digest"])
@pytest.mark.parametrize(
    ("password", "expected"), [(PASSWORD, "MJPEG"), ("wrong", Problem.WRONG_PASSWORD)]
)
def test_http_gets_the_password_unchanged_and_only_once(scheme, password, expected):
    logins = []

    def camera(handler):
        if login := handler.headers["authorization"]:
            logins.append(login)
            if (
                digest_is_right(login)
                if scheme == "Digest"
                else b64decode(login[6:]).decode() == f"viewer:{PASSWORD}"
            ):
                return send_mjpeg(handler, repeat(jpeg(grey(9)), 200))
        return send_status(
            handler, 401, WWW_Authenticate=f'{scheme} realm="camera", nonce="{len(logins)}"'
        )

    with http_server(camera) as url:
        assert outcome(with_password(url, password)) == expected
    assert len(logins) == 1


def test_a_server_that_accepts_and_says_nothing_is_unreachable():
    with rtsp_server(lambda _: None) as (url, _):
        assert outcome(url) == Problem.NO_ANSWER


def test_a_substream_that_is_refused_is_left_alone_and_the_main_stream_stands_in():
    asked = []

    def camera(handler):
        asked.append(handler.path)
        if handler.path == "/sub":
            return send_status(handler, 401)
        return send_mjpeg(handler, repeat(jpeg(grey(9)), 20))

    with http_server(camera) as url, reading(f"{url}/sub", f"{url}/main") as (frames, _):
        wait_for(lambda: asked.count("/main") > 1)
    assert (asked.count("/sub"), bool(frames)) == (1, True)
