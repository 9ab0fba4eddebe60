"""The process that renders clips, with the processor time that analysis leaves over."""

import os
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from detector.video import clips

NICENESS = 10  # at 19 a busy worker would never get to it


def main(pipe: Connection) -> None:
    os.nice(NICENESS)
    cv2.setNumThreads(1)
    while True:
        footage, overlays = pipe.recv()
        with TemporaryDirectory() as folder:
            first_s = clips.render(footage, overlays, path := Path(folder, "clip.mp4"))
            video = b"" if first_s is None else path.read_bytes()
        pipe.send((first_s, video))
