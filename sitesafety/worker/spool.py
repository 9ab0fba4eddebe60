"""Findings on disk, from when they are made until the database has them."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dashboard.incidents.types import FindingRecord

log = logging.getLogger(__name__)


class Spool:
    """Workers may share the folder, and so deliver what a dead one left: storing twice is harmless."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.unwritten: deque[FindingRecord] = deque()

    def put(self, record: FindingRecord) -> None:
        draft = self.folder / f"{time.time_ns()}-{record.id}.part"
        try:
            with draft.open("w") as file:
                file.write(record.to_json())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(draft.with_suffix(".json"))
        except OSError as error:
            log.error("A finding waits in memory, since the spool cannot be written: %s", error)
            self.unwritten.append(record)
            with suppress(OSError):
                draft.unlink()

    def drain(self, store: Callable[[FindingRecord], object]) -> None:
        """Oldest first. If `store` raises, that finding and the later ones stay."""
        for path in sorted(self.folder.glob("*.json")):
            try:
                record = FindingRecord.from_json(path.read_text())
            except FileNotFoundError:
                continue
            except ValueError, KeyError, TypeError:
                log.exception("Setting aside %s, which is not a finding", path)
                path.replace(path.with_suffix(".damaged"))
                continue
            store(record)
            path.unlink(missing_ok=True)
        while self.unwritten:
            store(self.unwritten[0])
            self.unwritten.popleft()
