"""A camera's newest frame, in memory that processes share.

There is no lock, which a crashed process could keep for ever. The writer makes a counter odd while
it writes, and a reader discards a copy during which the counter moved.
"""

from math import sqrt
from multiprocessing.shared_memory import SharedMemory

import numpy as np

from detector.crops import fitted
from detector.types import Frame

MAX_PIXELS = 4096 * 2160
HEADER = np.dtype([("counter", "u8"), ("time_s", "f8"), ("shape", "u4", 2), ("problem", "S232")])


class Slot:
    def __init__(self, name: str | None = None) -> None:
        """Opens the slot of this name, or makes a new one. Only the pages that are used cost memory."""
        self.memory = SharedMemory(name, create=name is None, size=HEADER.itemsize + 3 * MAX_PIXELS)
        self.name = self.memory.name
        self.header: np.ndarray = np.ndarray((), HEADER, self.memory.buf)
        self.last_read = 0

    def pixels(self) -> np.ndarray:
        shape = (*self.header["shape"], 3)
        return np.ndarray(shape, np.uint8, self.memory.buf, HEADER.itemsize)

    def write(self, frame: Frame) -> None:
        picture = frame.picture
        if (pixels := picture.shape[0] * picture.shape[1]) > MAX_PIXELS:
            picture = fitted(picture, int(0.99 * max(picture.shape) * sqrt(MAX_PIXELS / pixels)))
        self.header["counter"] |= 1
        self.header["time_s"], self.header["shape"] = frame.time_s, picture.shape[:2]
        self.pixels()[:] = picture
        self.header["counter"] += 1
        self.report("")

    def read(self) -> Frame | None:
        """The newest frame, unless it has been read already."""
        counter = int(self.header["counter"])
        if counter == self.last_read or counter % 2:
            return None
        frame = Frame(self.pixels().copy(), float(self.header["time_s"]))
        if self.header["counter"] != counter:
            return None
        self.last_read = counter
        return frame

    @property
    def written(self) -> int:
        """How many frames have been."""
        return int(self.header["counter"]) // 2

    def report(self, problem: str) -> None:
        self.header["problem"] = problem.encode()

    @property
    def problem(self) -> str:
        """Why no frame has come since the last one, if that is known."""
        return self.header["problem"].item().decode(errors="ignore")

    def close(self) -> None:
        del self.header
        self.memory.close()

    def destroy(self) -> None:
        self.close()
        self.memory.unlink()
