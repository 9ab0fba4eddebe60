"""Findings, clips and timesheets on disk, from when they are made until the database has them."""

import logging
import os
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.db import InterfaceError, InternalError, OperationalError, ProgrammingError

from dashboard.incidents.types import ClipRecord, FindingRecord
from dashboard.reports.types import Timesheet

log = logging.getLogger(__name__)

# The last is what a database gives that is not migrated yet.
PASSING = OSError, OperationalError, InterfaceError, InternalError, ProgrammingError
MOST_FAILURES = 3


class Spool[Record: (FindingRecord, ClipRecord, Timesheet)]:
    """Workers may share the folder, and so deliver what a dead one left: storing twice is harmless."""

    def __init__(self, folder: Path, kind: type[Record]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.kind: type[Record] = kind
        self.unwritten: deque[Record] = deque()
        self.failures: Counter[Path] = Counter()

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
        """Oldest first. While the database is away they all stay, but a faulty one blocks no other."""
        for path in sorted(self.folder.glob("*.json"))[:most]:
            try:
                store(self.kind.from_json(path.read_text()))
            except FileNotFoundError:  # another worker was quicker
                continue
            except PASSING:
                raise
            except Exception:
                self.failures[path] += 1
                if (
                    self.failures[path] < MOST_FAILURES
                ):  # it may have met a camera that was being removed
                    continue
                log.exception("Setting aside %s, which cannot be stored", path)
                path.replace(path.with_suffix(".damaged"))
            self.failures.pop(path, None)
            path.unlink(missing_ok=True)
        while self.unwritten:
            store(self.unwritten[0])
            self.unwritten.popleft()
