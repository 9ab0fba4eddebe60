"""Which hosts a camera's address may lead to, and how far their certificates are trusted."""

import socket
import ssl
from functools import cache
from ipaddress import ip_address

import certifi

from detector.errors import Unreadable
from detector.sources import Networks, Problem

LOCAL_SUFFIXES = (".local", ".lan", ".internal", ".home.arpa")
CONNECT_S, SILENCE_S = 4, 8
MOST_REDIRECTS = 5


def resolve(host: str, networks: Networks) -> list[str]:
    """The host's addresses, if all of them are admitted."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Unreadable(Problem.UNKNOWN_HOST) from None
    ips = [str(address[0]) for *_, address in found]
    if not all(map(networks.admit, ips)):
        raise Unreadable(Problem.BARRED)
    return ips


def is_public(host: str) -> bool:
    """No authority signs for a private host, so those cameras can only sign for themselves."""
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(LOCAL_SUFFIXES)


@cache
def tls_context(*, verify: bool) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=certifi.where())
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def problem_of(error: BaseException | None) -> Problem:
    while error:
        if isinstance(error, ssl.SSLError):
            return Problem.BAD_CERTIFICATE
        if isinstance(error, ConnectionRefusedError):
            return Problem.REFUSED
        error = error.__cause__ or error.__context__
    return Problem.NO_ANSWER
