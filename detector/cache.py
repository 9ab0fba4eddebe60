import os
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path


def cache_dir() -> Path:
    return Path(os.environ.get("SITESAFETY_CACHE_DIR") or user_cache_path("sitesafety"))


def checksum(converted: Path) -> str:
    """Of both files of a converted network."""
    return sha256(
        b"".join(converted.with_suffix(s).read_bytes() for s in (".xml", ".bin"))
    ).hexdigest()
