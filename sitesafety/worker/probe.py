"""The process that tries a camera's address, so that no stream can hang or crash the worker."""

import os
import sys
import traceback
from multiprocessing.connection import Connection

from dashboard.cameras.types import StreamFacts
from detector.crops import fitted
from detector.errors import Unreadable
from detector.sources import UNREACHABLE, Problem, Source
from detector.types import Picture
from detector.video.sampling import sample

STILL_PX = 1280


def look(source: Source) -> tuple[list[StreamFacts], Picture | None]:
    """The main stream first, then any substream. The picture is of the one that would be analysed."""
    streams, picture = [], None
    for url in reversed(source.urls):
        try:
            found = sample(url, source)
        except Unreadable as error:
            streams.append(StreamFacts(str(error)))
            if str(error) in (*UNREACHABLE, Problem.WRONG_PASSWORD):
                break
        else:
            height, width, _ = found.picture.shape
            streams.append(StreamFacts("", found.codec, width, height, round(found.rate, 1)))
            picture = fitted(found.picture, min(STILL_PX, max(width, height)))
    return streams, picture


def main(pipe: Connection) -> None:
    source = pipe.recv()
    try:
        pipe.send(look(source))
    except Exception as error:  # its text is left out: it may quote a password
        print(f"A camera test failed with {type(error).__name__}:", file=sys.stderr)
        traceback.print_tb(error.__traceback__)
        os._exit(1)
