"""A backup: one zip with the database, the media folder, the spool and the key."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from filelock import FileLock, Timeout

from dashboard.accounts.models import User
from dashboard.cameras import encryption
from dashboard.cameras.models import Camera, Probe, Worker
from dashboard.incidents.models import Incident
from dashboard.notifications.models import Contact
from dashboard.retention import pairing
from detector.errors import Unreadable, Unusable
from sitesafety.analysis.progress import counted
from sitesafety.environment import KEY_FILE, SERVE_LOCK
from sitesafety.upkeep import tables

FORMAT, ABOUT, KEY = 1, "backup.json", "secret_key"
FOLDERS = "media", "spool"
SEALED: tuple[tuple[Any, str], ...] = (Camera, "sealed_address"), (Contact, "sealed_url")


def has_tables() -> bool:
    """Without making a database file where there is none."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return User._meta.db_table in connection.introspection.table_names()


def files_in(folder: str) -> Iterator[Path]:
    for parent, _, names in (settings.DATA_DIR / folder).walk(follow_symlinks=True):
        yield from (parent / name for name in sorted(names) if not name.endswith(".part"))


def add_files(archive: ZipFile, folder: str) -> int:
    count = 0
    for path in counted(list(files_in(folder)), "files", folder.capitalize()):
        with suppress(FileNotFoundError):  # deleted or delivered meanwhile
            archive.write(path, path.relative_to(settings.DATA_DIR), ZIP_STORED)
            count += 1
    return count


def back_up(path: Path) -> dict[str, Any]:
    """Safe while the system runs: a finding is in the spool before it is in a row, and a row's file
    exists before the row does."""
    if not has_tables():
        raise Unusable(
            f"There is nothing to back up: no database was found for {settings.DATA_DIR}."
        )
    if path.exists():
        raise Unusable(f"{path} exists already.")
    if any(path.resolve().is_relative_to((settings.DATA_DIR / f).resolve()) for f in FOLDERS):
        raise Unusable("A backup cannot be put among the files that it holds.")
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        draft.touch(0o600, exist_ok=False)
        with draft.open("wb") as file:
            with ZipFile(
                file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                files = add_files(archive, "spool")
                migrations, rows = tables.dump(archive)
                files += add_files(archive, "media")
                about = {
                    "format": FORMAT,
                    "version": version("sitesafety"),
                    "at": str(timezone.now()),
                }
                about |= {"migrations": migrations, "rows": rows, "files": files}
                archive.writestr(KEY, settings.SECRET_KEY)
                archive.writestr(ABOUT, json.dumps(about, indent=1))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return about


def refuse_unless_empty() -> None:
    if not has_tables():
        return
    if any(model._default_manager.exists() for model in (User, Camera, Incident)):
        raise Unusable(
            "This database has users, cameras or incidents, and nothing is ever restored over those. "
            "Give an empty --data-dir, or the DATABASE_URL of an empty database."
        )
    if Worker.objects.alive().exists():
        raise Unusable("A worker is running on this database. Stop it first.")


def put_files_back(archive: ZipFile) -> None:
    """One that is there already, as after a move to Postgres, is left alone."""
    wanted = []
    for member in archive.infolist():
        there = settings.DATA_DIR / member.filename
        is_ours = Path(member.filename).parts[0] in FOLDERS and ".." not in there.parts
        if is_ours and not (there.is_file() and there.stat().st_size == member.file_size):
            wanted.append(member)
    if sum(member.file_size for member in wanted) > shutil.disk_usage(settings.DATA_DIR).free:
        raise Unusable(f"{settings.DATA_DIR} has no room for the files.")
    for member in counted(wanted, "files", "Restoring"):
        archive.extract(member, settings.DATA_DIR)


@transaction.atomic
def take_key(key: str) -> None:
    """Where the environment gives another, what the old one sealed is sealed anew."""
    if not os.environ.get("SITESAFETY_SECRET_KEY"):
        (settings.DATA_DIR / KEY_FILE).write_text(key)
        return
    for model, field in SEALED:
        for pk, token in model.objects.values_list("pk", field):
            model.objects.filter(pk=pk).update(**{field: encryption.resealed(token, key)})


def restore(path: Path) -> dict[str, Any]:
    try:
        with ZipFile(path) as archive, FileLock(settings.DATA_DIR / SERVE_LOCK, timeout=0):
            if ABOUT not in archive.namelist():
                raise Unreadable("it is not a backup of SiteSafety")
            if (about := json.loads(archive.read(ABOUT)))["format"] > FORMAT:
                raise Unusable(f"It is from the later version {about['version']}. Upgrade first.")
            refuse_unless_empty()
            key, migrations = (
                archive.read(KEY).decode(),
                [(a, name) for a, name in about["migrations"]],
            )
            tables.models_at(migrations)
            if damaged := archive.testzip():
                raise BadZipFile(damaged)
            put_files_back(archive)
            tables.load(archive, migrations)
    except Timeout:
        raise Unusable(f"SiteSafety is running on {settings.DATA_DIR}. Stop it first.") from None
    except (BadZipFile, zlib.error, EOFError) as error:
        raise Unreadable(f"it is damaged, or not a backup ({error})") from None
    take_key(key)
    Probe.objects.all().delete()
    Worker.objects.all().delete()  # or they would be reported dead
    Camera.objects.update(leased_until=None)
    pairing.pause()
    return about
