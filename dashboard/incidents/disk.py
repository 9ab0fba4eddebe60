"""Writes evidence only while the disk has room to spare, since the alarm matters more than it does."""

import logging
import os
import shutil
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

log = logging.getLogger(__name__)

MB = 2**20
LEFT_FREE, RESERVE = 256 * MB, 32 * MB


class Saved(NamedTuple):
    name: str
    size: int
    sha256: str


def free_bytes() -> int:
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    return shutil.disk_usage(settings.MEDIA_ROOT).free


def has_room(size: int = 0) -> bool:
    try:
        return free_bytes() - size >= LEFT_FREE
    except OSError:
        return False


def save(name: str, content: bytes) -> Saved | None:
    if not has_room(len(content)):
        log.error("An incident lacks evidence: the disk is full")
        return None
    try:
        name = default_storage.save(name, ContentFile(content))
    except OSError as error:
        log.error("An incident lacks evidence: %s", error)
        with suppress(OSError):
            default_storage.delete(name)
        return None
    return Saved(name, len(content), sha256(content).hexdigest())


def mind_reserve() -> None:
    """Holds some space, and gives it to the database and the spool when something fills the disk."""
    path = settings.DATA_DIR / "reserve"
    with suppress(OSError):
        free = shutil.disk_usage(settings.DATA_DIR).free
        if free < RESERVE / 4:
            path.unlink()
        elif free > LEFT_FREE + RESERVE and not path.exists():
            with path.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, RESERVE)
