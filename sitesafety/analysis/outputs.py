"""What `--out` writes: marked pictures, and each frame's joints."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from detector import drawing
from detector.pipeline import Report
from detector.video.writer import VideoWriter
from sitesafety.analysis import records
from sitesafety.analysis.inputs import Input

type AddFrame = Callable[[Report], None]


@contextmanager
def joints_file(path: str, source: str) -> Iterator[AddFrame]:
    """Written as it goes, since a long video's joints would not fit in memory."""
    with Path(path).open("w", encoding="utf-8") as file:
        file.write(f'{{"file": {json.dumps(source)}, "frames": [')
        written = count()

        def add(report: Report) -> None:
            file.write(",\n" if next(written) else "\n")
            file.write(json.dumps(records.joints(report.frame.time_s, report.people)))

        try:
            yield add
        finally:
            file.write("\n]}\n")


class Outputs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.taken: set[str] = set()

    def stem(self, file: Input) -> str:
        """A path without suffix that no other file of this run has."""
        wanted = self.folder / file.name.with_suffix("")
        wanted.parent.mkdir(parents=True, exist_ok=True)
        stem, numbers = str(wanted), count(2)
        while stem.casefold() in self.taken:
            stem = f"{wanted}-{next(numbers)}"
        self.taken.add(stem.casefold())
        return stem

    def image(self, file: Input, report: Report) -> None:
        stem = self.stem(file)
        Path(f"{stem}.marked.jpg").write_bytes(drawing.jpeg(report.shown(report.people)))
        with joints_file(f"{stem}.joints.json", file.path) as add_joints:
            add_joints(report)

    @contextmanager
    def video(self, file: Input, rate: float) -> Iterator[AddFrame]:
        stem = self.stem(file)
        with (
            VideoWriter(Path(f"{stem}.marked.mp4"), rate) as writer,
            joints_file(f"{stem}.joints.json", file.path) as add_joints,
        ):

            def add(report: Report) -> None:
                writer.write(report.shown(report.people), report.frame.time_s)
                add_joints(report)

            yield add
