"""A camera's newest frame, in memory that processes share.

There is no lock, which a crashed process could keep for ever. The writer makes a counter odd while
it writes, and a reader discards a copy during which the counter moved.
"""

from math import prod, sqrt
from multiprocessing.shared_memory import SharedMemory

import numpy as np

from detector.crops import resized
from detector.frames import YuvFrame

MAX_PIXELS = 4096 * 2160
HEADER = np.dtype(
    [
        ("counter", "u8"),
        ("time_s", "f8"),
        ("shape", "u4", 2),
        ("to_rgb", "f8", (3, 4)),
        ("problem", "S232"),
    ]
)


class Slot:
    def __init__(self, name: str | None = None) -> None:
        """Opens the slot of this name, or makes a new one. Only the pages that are used cost memory."""
        self.memory = SharedMemory(name, create=name is None, size=HEADER.itemsize + 2 * MAX_PIXELS)
        self.name = self.memory.name
        self.header: np.ndarray = np.ndarray((), HEADER, self.memory.buf)
        self.last_read = 0

    def planes(self) -> list[np.ndarray]:
        height, width = self.header["shape"].tolist()
        halved, planes, offset = ((height + 1) // 2, (width + 1) // 2), [], HEADER.itemsize
        for shape in ((height, width), halved, halved):
            planes.append(plane := np.ndarray(shape, np.uint8, self.memory.buf, offset))
            offset += plane.size
        return planes

    def write(self, frame: YuvFrame) -> None:
        scale = min(1, sqrt(MAX_PIXELS / prod(frame.shape)))
        self.header["counter"] |= 1
        self.header["shape"] = [int(scale * length) for length in frame.shape]
        self.header["time_s"], self.header["to_rgb"] = frame.time_s, frame.to_rgb
        for ours, plane in zip(self.planes(), frame.planes, strict=True):
            ours[:] = plane if plane.shape == ours.shape else resized(plane, *ours.shape[::-1])
        self.header["counter"] += 1
        self.report("")

    def read(self) -> YuvFrame | None:
        """The newest frame, unless it has been read already."""
        counter = int(self.header["counter"])
        if counter == self.last_read or counter % 2:
            return None
        planes = [plane.copy() for plane in self.planes()]
        frame = YuvFrame(planes, self.header["to_rgb"].copy(), float(self.header["time_s"]))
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
