"""Opens a camera's address, and says in safe words why when that fails."""

import errno
import warnings
from ipaddress import ip_address
from urllib.parse import urlsplit

import av
import certifi
from av.container import InputContainer

from detector.video.decoding import open_file
from detector.video.https import Fetcher

# PyAV gives up at about twice this.
TIMEOUT_S = 4
# Without `file`, so that no playlist or redirect can lead to a local file.
PROTOCOLS = "rtsp,rtsps,rtp,http,https,tcp,tls,crypto"
LOCAL_SUFFIXES = (".local", ".lan", ".internal", ".home.arpa")
WRONG_PASSWORD = "The camera refused the user name or password"
NO_ANSWER = "The camera does not answer"
PROBLEMS = (
    (av.error.HTTPUnauthorizedError, WRONG_PASSWORD),
    (av.error.HTTPForbiddenError, "The camera forbids access to this stream"),
    (av.error.HTTPNotFoundError, "The camera has no stream at this path"),
    (av.error.ConnectionRefusedError, "The camera refused the connection"),
    (av.error.ExitError, NO_ANSWER),
    (av.error.TimeoutError, NO_ANSWER),
    (av.error.FileNotFoundError, "The file does not exist"),
    (av.error.InvalidDataError, "This address does not give a video stream"),
)

# Which options apply is known only once the server has answered.
warnings.filterwarnings("ignore", category=av.UnusedOptionWarning, module=__name__)


def is_file(address: str) -> bool:
    return "://" not in address


def is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(LOCAL_SUFFIXES)


def open_stream(address: str) -> InputContainer:
    if is_file(address):
        return open_file(address)
    url = urlsplit(address)
    # No authority signs for a private host, so those cameras can only sign for themselves.
    verify, fetcher = is_public(url.hostname or ""), None
    options = {
        "protocol_whitelist": PROTOCOLS,
        "tls_verify": str(int(verify)),
        "ca_file": certifi.where(),
    }
    if url.scheme.startswith("rtsp"):
        options |= {"rtsp_transport": "tcp", "allowed_media_types": "video"}
        options |= {"probesize": "32", "analyzeduration": "1"}
    else:
        options |= {"analyzeduration": "500000", "live_start_index": "-1"}
    if url.scheme == "https" and url.path.endswith(".m3u8"):
        options |= {"http_persistent": "0", "http_multiple": "0"}
        fetcher = Fetcher(address, TIMEOUT_S, verify=verify)
    return av.open(address, "r", container_options=options, timeout=TIMEOUT_S, io_open=fetcher)


def arrives_in_bulk(container: InputContainer) -> bool:
    """Files and HLS segments come faster than they happened, and must be played at their own speed."""
    return container.format.name == "hls" or (container.size is not None and container.size > 0)


def describe(error: av.FFmpegError) -> str:
    """Never the error's own text, which quotes the address with its password."""
    for kind, problem in PROBLEMS:
        if isinstance(error, kind):
            return problem
    if error.errno in (errno.EIO, errno.EHOSTUNREACH, errno.ENETUNREACH):
        return "The camera cannot be reached, or its certificate is not valid"
    return f"The stream failed: {error.strerror}"
