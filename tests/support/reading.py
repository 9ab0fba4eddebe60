"""Reads a stream as a worker's decoder does."""

import threading
import time
from contextlib import contextmanager

from detector.sources import Source
from detector.video.live import LiveReader


@contextmanager
def reading(*urls, seconds_per_frame=0, **options):
    frames, problems = [], []

    def on_frame(frame):
        frames.append((frame, time.monotonic()))
        time.sleep(seconds_per_frame)

    reader = LiveReader(Source(urls, **options), 10, on_frame, problems.append)
    thread = threading.Thread(target=reader.run)
    thread.start()
    try:
        yield frames, problems
    finally:
        reader.stop()
        thread.join()
