"""Findings, clips and timesheets on disk, from when they are made until the database has them."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dashboard.incidents.types import ClipRecord, FindingRecord
from dashboard.reports.types import Timesheet

log = logging.getLogger(__name__)


class Spool[Record: (FindingRecord, ClipRecord, Timesheet)]:
    """Workers may share the folder, and so deliver what a dead one left: storing twice is harmless."""

    def __init__(self, folder: Path, kind: type[Record]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.kind: type[Record] = kind
        self.unwritten: deque[Record] = deque()

    def put(self, record: Record) -> None:
        draft = self.folder / f"{time.time_ns()}-{record.id}.part"
        try:
            with draft.open("w") as file:
                file.write(record.to_json())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(draft.with_suffix(".json"))
        except OSError as error:
            log.error("A record waits in memory, since the spool cannot be written: %s", error)
            self.unwritten.append(record)
            with suppress(OSError):
                draft.unlink()

    def __len__(self) -> int:
        return sum(1 for _ in self.folder.glob("*.json")) + len(self.unwritten)

    def drain(self, store: Callable[[Record], object], most: int | None = None) -> None:
        """Oldest first. If `store` raises, that record and the later ones stay."""
        for path in sorted(self.folder.glob("*.json"))[:most]:
            try:
                record = self.kind.from_json(path.read_text())
            except FileNotFoundError:
                continue
            except ValueError, KeyError, TypeError:
                log.exception("Setting aside %s, which is damaged", path)
                path.replace(path.with_suffix(".damaged"))
                continue
            store(record)
            path.unlink(missing_ok=True)
        while self.unwritten:
            store(self.unwritten[0])
            self.unwritten.popleft()
