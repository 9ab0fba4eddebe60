"""What the database and a worker exchange about an upload. Importable without Django."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from detector.rules import Rules

MB = 2**20
MOST_BYTES, MOST_QUERY_BYTES = 1024 * MB, 32 * MB
MOST_MINUTES, MOST_VIDEO_PIXELS = 60, 4096 * 2304


@dataclass(frozen=True)
class Job:
    upload_id: int
    claim: UUID
    site_id: int | None  # None for a question to the API, of which nothing is kept
    name: str
    path: Path
    at: datetime  # which stands for the start of the footage
    rules: Rules
    is_checked: bool  # and found to be a video within the limits


@dataclass(frozen=True)
class Outcome:
    state: str
    message: str = ""  # in English
    result: dict[str, Any] | None = None
    picture: bytes = field(default=b"", repr=False)
