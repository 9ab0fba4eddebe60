"""Fetches an HLS stream's playlists and segments over HTTPS.

FFmpeg forgets its TLS options after the first request, and PyAV's build then looks for trusted
authorities where most systems have none.
"""

import errno
import ssl
from http.client import HTTPException
from io import BytesIO
from urllib import request
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

import av
import certifi

MAX_BYTES = 64 * 2**20
HTTP_ERRORS = {
    401: av.error.HTTPUnauthorizedError,
    403: av.error.HTTPForbiddenError,
    404: av.error.HTTPNotFoundError,
}


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


class Fetcher:
    """For PyAV's `io_open`. It speaks HTTPS alone, and gives the password only to its own host."""

    def __init__(self, address: str, timeout_s: float, *, verify: bool) -> None:
        context = ssl.create_default_context(cafile=certifi.where())
        if not verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        url, passwords = urlsplit(address), request.HTTPPasswordMgrWithDefaultRealm()
        if url.username:
            host = urlsplit(without_credentials(address)).netloc
            passwords.add_password(None, host, unquote(url.username), unquote(url.password or ""))
        self.timeout_s, self.opener = timeout_s, request.OpenerDirector()
        for handler in (
            request.HTTPSHandler(context=context),
            request.HTTPBasicAuthHandler(passwords),
            request.HTTPDigestAuthHandler(passwords),
            request.HTTPCookieProcessor(),
            request.HTTPRedirectHandler(),
            request.HTTPErrorProcessor(),
            request.HTTPDefaultErrorHandler(),
            request.UnknownHandler(),
        ):
            self.opener.add_handler(handler)

    def __call__(self, url: str, flags: int, options: dict[str, str]) -> BytesIO:
        try:
            wanted = request.Request(without_credentials(url))
            if "end_offset" in options:  # a segment that is part of a larger file
                wanted.add_header(
                    "Range", f"bytes={options['offset']}-{int(options['end_offset']) - 1}"
                )
            with self.opener.open(wanted, timeout=self.timeout_s) as response:
                return BytesIO(response.read(MAX_BYTES))
        except HTTPError as error:
            raise HTTP_ERRORS.get(error.code, av.error.OSError)(errno.EIO, "HTTP error") from None
        except (OSError, HTTPException, ValueError):
            raise av.error.OSError(errno.EIO, "no connection") from None
