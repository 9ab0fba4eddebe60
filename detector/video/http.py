"""MJPEG and HLS. Every request is made here, since FFmpeg would follow a server to any host."""

import errno
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO, RawIOBase
from typing import Any
from urllib.parse import urljoin

import av
import httpx
from av.container import InputContainer

from detector.errors import Unreadable
from detector.sources import Networks, Problem
from detector.video import hosts

MAX_BYTES = 64 * 2**20
FORMATS = "mpjpeg,mjpeg,jpeg_pipe,hls,mpegts,mov,flv,matroska,h264,hevc"
OPTIONS = {
    "format_whitelist": FORMATS,
    "protocol_whitelist": "none",
    "analyzeduration": "500000",
    "live_start_index": "-1",
    "http_persistent": "0",
    "http_multiple": "0",
}
STATUSES = {401: Problem.WRONG_PASSWORD, 403: Problem.FORBIDDEN, 404: Problem.WRONG_PATH}
PLAYLIST = b"#EXTM3U"
LINK = re.compile(r'(?m)^[^#\s].*?(?=\r?$)|(?<=URI=")[^"]+')


class GuardedTransport(httpx.HTTPTransport):
    """Connects to the very address that it has checked, so that a second look-up cannot differ."""

    def __init__(self, networks: Networks, *, verify: bool) -> None:
        super().__init__(verify=hosts.tls_context(verify=verify))
        self.networks = networks

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.scheme not in ("http", "https"):
            raise Unreadable(Problem.WRONG_PROTOCOL)
        host = request.url.raw_host.decode()
        for ip in hosts.resolve(host, self.networks):
            pinned = httpx.Request(
                request.method, request.url.copy_with(host=ip), headers=request.headers
            )
            pinned.extensions = {**request.extensions, "sni_hostname": host}
            try:
                return super().handle_request(pinned)
            except httpx.ConnectError as error:
                problem = hosts.problem_of(error)
        raise Unreadable(problem)


class Body(RawIOBase):
    """A response that may never end, as a file."""

    def __init__(self, response: httpx.Response) -> None:
        self.response, self.chunks, self.failure = response, response.iter_bytes(), ""
        self.unread, self.said_s = memoryview(b""), time.monotonic()

    def chunk(self) -> bytes:
        """Some servers keep a dead stream open with empty lines."""
        if (chunk := next(self.chunks, b"")).strip():
            self.said_s = time.monotonic()
        elif chunk and time.monotonic() - self.said_s > hosts.SILENCE_S:
            raise httpx.ReadTimeout("only empty lines")
        return chunk

    def peek(self) -> memoryview:
        try:
            self.unread = self.unread or memoryview(self.chunk())
        except httpx.HTTPError as error:
            silent = isinstance(error, httpx.TimeoutException)
            self.failure = Problem.NO_ANSWER if silent else Problem.ENDED
        return self.unread

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), len(self.peek()))
        buffer[:size], self.unread = self.unread[:size], self.unread[size:]
        return size

    def whole(self) -> BytesIO:
        data = bytearray()
        with closing(self.response):
            while chunk := self.read(2**20):
                data += chunk
                if len(data) > MAX_BYTES:
                    raise Unreadable(Problem.NO_VIDEO)
        if self.failure:
            raise Unreadable(self.failure)
        if data.startswith(PLAYLIST):  # its links start from where it was found, after any redirect
            base = str(self.response.url)
            return BytesIO(LINK.sub(lambda link: urljoin(base, link[0]), data.decode()).encode())
        return BytesIO(data)


class Fetcher:
    """Gives the password only to the camera's own host, and never again once that has refused it."""

    def __init__(self, address: str, networks: Networks) -> None:
        self.camera, self.problem = httpx.URL(address), ""
        self.auth: httpx.Auth | None = None
        self.client = httpx.Client(
            transport=GuardedTransport(networks, verify=hosts.is_public(self.camera.host)),
            timeout=httpx.Timeout(hosts.SILENCE_S, connect=hosts.CONNECT_S),
            trust_env=False,
        )

    def is_camera(self, url: httpx.URL) -> bool:
        own = (url.scheme, url.port) == (self.camera.scheme, self.camera.port)
        return url.host == self.camera.host and (own or url.scheme == "https")

    def ask(self, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
        request, own = self.client.build_request("GET", url, headers=headers), self.is_camera(url)
        response = self.client.send(request, stream=True, auth=self.auth if own else None)
        if response.status_code != 401 or self.auth or not (own and self.camera.userinfo):
            return response
        response.close()
        digest = "digest " in response.headers.get("www-authenticate", "").lower()
        scheme = httpx.DigestAuth if digest else httpx.BasicAuth
        self.auth = scheme(self.camera.username, self.camera.password)
        return self.ask(url, headers)

    def get(self, address: str, headers: dict[str, str]) -> Body:
        url = httpx.URL(address)
        for _ in range(hosts.MOST_REDIRECTS):
            response = self.ask(url.copy_with(userinfo=b""), headers)
            if response.is_success:
                return Body(response)
            response.close()
            if not response.has_redirect_location:
                status = response.status_code
                raise Unreadable(STATUSES.get(status, f"The camera answered with error {status}"))
            url = response.url.join(response.headers["location"])
        raise Unreadable(Problem.NO_VIDEO)

    def __call__(self, url: str, flags: int, options: dict[str, str]) -> BytesIO:
        """For FFmpeg's playlists and segments."""
        headers = {}
        if "end_offset" in options:  # a segment that is part of a larger file
            headers["Range"] = f"bytes={options['offset']}-{int(options['end_offset']) - 1}"
        try:
            if self.problem != Problem.WRONG_PASSWORD:
                with in_safe_words():
                    self.problem, data = "", self.get(url, headers).whole()
                    return data
        except Unreadable as error:
            self.problem = str(error)
        raise av.error.OSError(errno.EIO, "not fetched")


@contextmanager
def in_safe_words() -> Iterator[None]:
    """The library's errors may quote the address."""
    try:
        yield
    except (httpx.TimeoutException, httpx.NetworkError) as error:
        raise Unreadable(hosts.problem_of(error)) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, NotImplementedError):
        raise Unreadable(Problem.NO_VIDEO) from None


@contextmanager
def open_http(address: str, networks: Networks) -> Iterator[InputContainer]:
    with in_safe_words():
        fetcher = Fetcher(address, networks)
    with fetcher.client:
        with in_safe_words():
            body = fetcher.get(address, {})
            is_hls = body.peek()[: len(PLAYLIST)] == PLAYLIST
            finite = 0 < int(body.response.headers.get("content-length", 0)) <= MAX_BYTES
            file: Any = body.whole() if is_hls or finite else body
        form = "hls" if is_hls else None
        try:
            with av.open(file, "r", form, container_options=OPTIONS, io_open=fetcher) as container:
                yield container
        except av.FFmpegError:
            if not (fetcher.problem or body.failure):
                raise
        if problem := fetcher.problem or body.failure:
            raise Unreadable(problem)
