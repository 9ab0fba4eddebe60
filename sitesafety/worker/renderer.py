"""The process that renders clips, with the processor time that analysis leaves over."""

import os
from multiprocessing.connection import Connection

import cv2

from detector.video import clips

NICENESS = 10  # at 19 a busy worker would never get to it


def main(pipe: Connection) -> None:
    os.nice(NICENESS)
    cv2.setNumThreads(1)
    while True:
        pipe.send(clips.rendered(*pipe.recv()))
