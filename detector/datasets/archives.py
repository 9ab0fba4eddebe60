"""Unpacks a data set that came as a zip."""

import shutil
import zipfile
import zlib
from pathlib import Path

from detector.errors import Unreadable

MOST_FILES = 1_000_000
MOST_GROWTH, ALWAYS_FINE_BYTES = 50, 2**26


def unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if len(archive.infolist()) > MOST_FILES:
                raise Unreadable(f"it holds more than {MOST_FILES:,} files")
            if size > max(ALWAYS_FINE_BYTES, MOST_GROWTH * path.stat().st_size):
                raise Unreadable(f"it would grow more than {MOST_GROWTH} times when unpacked")
            if size > shutil.disk_usage(folder).free / 2:
                raise Unreadable("unpacked, it would take more than half of the free disk")
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
                archive.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unreadable(f"the zip is damaged or needs a password ({error})") from None
