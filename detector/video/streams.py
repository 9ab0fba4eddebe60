"""Opens a camera's address, and says in safe words why when that fails."""

import errno
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import av
from av.container import InputContainer

from detector.errors import Unreadable
from detector.sources import Networks, Problem
from detector.video.decoding import open_file
from detector.video.http import open_http
from detector.video.rtsp import open_rtsp

PROBLEMS = (
    (av.error.HTTPUnauthorizedError, Problem.WRONG_PASSWORD),
    (av.error.HTTPForbiddenError, Problem.FORBIDDEN),
    (av.error.HTTPNotFoundError, Problem.WRONG_PATH),
    (av.error.HTTPBadRequestError, Problem.WRONG_PATH),
    (av.error.ConnectionRefusedError, Problem.REFUSED),
    (av.error.ExitError, Problem.NO_ANSWER),
    (av.error.TimeoutError, Problem.NO_ANSWER),
    (av.error.FileNotFoundError, Problem.NO_FILE),
    (av.error.InvalidDataError, Problem.NO_VIDEO),
    (av.error.ArgumentError, Problem.NO_VIDEO),
)

# Which options apply is known only once the server has answered.
warnings.filterwarnings("ignore", category=av.UnusedOptionWarning, module=r"detector\.video\.")


def opened(address: str, networks: Networks) -> AbstractContextManager[InputContainer]:
    if "://" not in address:
        return open_file(address)
    return (open_http if address.startswith("http") else open_rtsp)(address, networks)


@contextmanager
def open_stream(address: str, networks: Networks) -> Iterator[InputContainer]:
    """Whatever goes wrong with the stream, also inside the block, is raised as `Unreadable`."""
    try:
        with opened(address, networks) as container:
            yield container
    except av.FFmpegError as error:
        raise Unreadable(describe(error)) from None


def arrives_in_bulk(container: InputContainer) -> bool:
    """Files and HLS segments come faster than they happened, and must be played at their own speed."""
    return container.format.name == "hls" or (container.size is not None and container.size > 0)


def describe(error: av.FFmpegError) -> str:
    """Never the error's own text, which quotes the address with its password."""
    for kind, problem in PROBLEMS:
        if isinstance(error, kind):
            return problem
    if error.errno in (errno.EIO, errno.EHOSTUNREACH, errno.ENETUNREACH):
        return Problem.NO_ANSWER
    return f"The stream failed: {error.strerror}"
