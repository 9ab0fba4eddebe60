"""What the settings are made from."""

import os
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from filelock import FileLock
from platformdirs import user_data_path
lazy from psycopg_pool import ConnectionPool

KEY_FILE, SERVE_LOCK = "secret_key", "serve.lock"  # in the data folder


def data_dir() -> Path:
    folder = Path(os.environ.get("SITESAFETY_DATA_DIR") or user_data_path("sitesafety")).absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The given key, or one that the first process to start makes for all that share the folder."""
    if given := os.environ.get("SITESAFETY_SECRET_KEY"):
        return given
    path = folder / KEY_FILE
    with FileLock(folder / "secret_key.lock"):
        if not path.exists():
            draft = path.with_suffix(".part")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            draft.replace(path)
    return path.read_text().strip()


def gigabytes(name: str, default: float) -> int:
    """In bytes. A mistyped limit must not pass for a small one."""
    return int((number(name) or default) * 2**30)


def number(name: str) -> float | None:
    text = os.environ.get(name, "").strip()
    if text and not (re.fullmatch(r"\d+(\.\d+)?", text) and float(text)):
        raise SystemExit(f"{name} must be a number above 0, such as 100 or 2.5.")
    return float(text) if text else None


def choice(name: str, *choices: str) -> str:
    """The first is the default."""
    if (text := os.environ.get(name, "").strip().lower() or choices[0]) not in choices:
        raise SystemExit(f"{name} must be one of: {', '.join(choices)}.")
    return text


def mailer(text: str) -> dict[str, Any]:
    """A password is sent only over TLS."""
    url = urlsplit(text)
    options = {
        "host": url.hostname,
        "port": url.port,
        "username": unquote(url.username or ""),
        "password": unquote(url.password or ""),
        "use_ssl": url.scheme == "smtps",
        "use_tls": url.scheme != "smtps" and bool(url.username),
        "timeout": 10,
    }
    return {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": options}


def check_connection(connection: Any) -> None:
    """One that is dead means that all are, and the pool would pause between trying each."""
    try:
        ConnectionPool.check_connection(connection)
    except Exception:
        connection._pool.drain()
        raise


def database(folder: Path) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:  # whose text may quote the password
            config = {}
        if "postgresql" not in str(config.get("ENGINE")):
            raise SystemExit(
                "DATABASE_URL must be like postgres://user:password@host:5432/database, "
                "with any / # ? @ in the password percent-encoded."
            )
        # Short waits, so that a worker is back within seconds of its database.
        pool = {
            "min_size": 1,
            "max_size": 10,
            "timeout": 5,
            "reconnect_timeout": 3,
            "check": check_connection,
        }
        options = {"pool": pool, "connect_timeout": 5, "tcp_user_timeout": 10_000}
        # A process that is paused within a transaction would keep its locks, and so stop all others.
        options["options"] = "-c idle_in_transaction_session_timeout=8s"
        return config | {"OPTIONS": options | config.get("OPTIONS", {})}  # type: ignore[operator]
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "db.sqlite3",
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
