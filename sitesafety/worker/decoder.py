"""A decoder process: a thread for each camera, writing its newest frame to its slot."""

import os
import threading
import time
import traceback
from contextlib import closing, suppress
from ctypes import c_double
from multiprocessing.connection import Connection

from detector.pipeline import FRAMES_PER_SECOND
from detector.sources import Source
from detector.video.live import LiveReader
from detector.video.slot import Slot
from sitesafety.worker.messages import Cut

PULSE_EVERY_S = 1


def crash(failure: threading.ExceptHookArgs) -> None:
    """Ends the process, to be restarted. The error's text is left out: it may quote a password."""
    print(f"Decoder failed with {failure.exc_type.__name__}:", flush=True)
    traceback.print_tb(failure.exc_traceback)
    os._exit(1)


def start_reading(slot_name: str, source: Source) -> LiveReader:
    slot = Slot(slot_name)
    reader = LiveReader(source, FRAMES_PER_SECOND, slot.write, slot.report)

    def read() -> None:
        with closing(slot):
            reader.run()

    threading.Thread(target=read, daemon=True).start()
    return reader


def main(pipe: Connection, pulse_s: c_double) -> None:
    """`pulse_s` is kept at the last time at which nothing here was stuck."""
    threading.excepthook = crash
    readers: dict[str, LiveReader] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            pulse_s.value = min([time.monotonic(), *(r.decoding_since_s for r in readers.values())])
            if not pipe.poll(PULSE_EVERY_S):
                continue
            if isinstance(message := pipe.recv(), Cut):
                reader = readers.get(message.slot_name)
                footage = reader.ring.cut(message.from_s, message.until_s) if reader else []
                pipe.send((message.id, footage))
                continue
            sources: dict[str, Source] = message
            for slot_name in readers.keys() - sources.keys():
                readers.pop(slot_name).stop()
            for slot_name in sources.keys() - readers.keys():
                with suppress(FileNotFoundError):  # the camera has been given up already
                    readers[slot_name] = start_reading(slot_name, sources[slot_name])
    os._exit(0)  # the readers may be deep inside FFmpeg
