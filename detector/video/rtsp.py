"""RTSP. FFmpeg follows a redirect to any host and cannot be told not to, so that is checked around it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, parse_headers
from urllib.parse import SplitResult, urljoin, urlsplit

import av
import certifi
import psutil
from av.container import InputContainer

from detector.errors import Unreadable
from detector.sources import Networks, Problem
from detector.video import hosts

PORTS = {"rtsp": 554, "rtsps": 322}
OPTIONS = {
    "protocol_whitelist": "rtsp,rtsps,rtp,tcp,tls",
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "probesize": "32",
    "analyzeduration": "1",
    "ca_file": certifi.where(),
}


def connect(url: SplitResult, networks: Networks) -> socket.socket:
    if url.scheme not in PORTS:
        raise Unreadable(Problem.WRONG_PROTOCOL)
    host = url.hostname or ""
    for ip in hosts.resolve(host, networks):
        try:
            link = socket.create_connection((ip, url.port or PORTS[url.scheme]), hosts.CONNECT_S)
            if url.scheme == "rtsp":
                return link
            return hosts.tls_context(verify=hosts.is_public(host)).wrap_socket(
                link, server_hostname=host
            )
        except OSError as error:
            problem = hosts.problem_of(error)
    raise Unreadable(problem)


def redirect_of(url: SplitResult, networks: Networks) -> str | None:
    """Asks without the password, as FFmpeg's own first requests do, so it counts as no failed login."""
    with connect(url, networks) as link, link.makefile("rb") as replies:
        link.settimeout(hosts.SILENCE_S)
        for number, method in enumerate(("OPTIONS", "DESCRIBE"), 1):
            request = (
                f"{method} {url.geturl()} RTSP/1.0\r\nCSeq: {number}\r\nAccept: application/sdp"
            )
            link.sendall(f"{request}\r\n\r\n".encode())
            status = replies.readline(1000)
            if status and not status.startswith(b"RTSP/"):
                raise Unreadable(Problem.NO_VIDEO)
            headers = parse_headers(replies)
            if status[9:10] == b"3" and headers["location"]:
                return urljoin(url.geturl(), headers["location"])
            if status[9:10] != b"2" or headers.get("content-length", "0") != "0":
                break
    return None


def destination(address: str, networks: Networks) -> SplitResult:
    """Where the address leads. The password goes along only to its own host, and never out of TLS."""
    camera = url = urlsplit(address)
    for _ in range(hosts.MOST_REDIRECTS):
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
        if not (location := redirect_of(url, networks)):
            own = url.hostname == camera.hostname and url.scheme in (camera.scheme, "rtsps")
            credentials = "".join(camera.netloc.rpartition("@")[:2]) if own else ""
            return url._replace(netloc=credentials + url.netloc)
        url = urlsplit(location)
    raise Unreadable(Problem.NO_VIDEO)


def peers() -> set[tuple[int, str]]:
    return {(c.laddr.port, c.raddr.ip) for c in psutil.Process().net_connections("tcp") if c.raddr}


@contextmanager
def open_rtsp(address: str, networks: Networks) -> Iterator[InputContainer]:
    try:
        url = destination(address, networks)
    except OSError as error:
        raise Unreadable(hosts.problem_of(error)) from None
    except (HTTPException, ValueError):
        raise Unreadable(Problem.NO_VIDEO) from None
    options = OPTIONS | {"tls_verify": str(int(hosts.is_public(url.hostname or "")))}
    before = peers()
    # PyAV gives up at about twice its timeout.
    with av.open(
        url.geturl(), "r", container_options=options, timeout=hosts.SILENCE_S / 2
    ) as container:
        # A server may redirect only once it has the password, and a name may resolve anew.
        if not all(networks.admit(ip) for _, ip in peers() - before):
            raise Unreadable(Problem.BARRED)
        yield container
