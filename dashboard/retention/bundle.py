"""One incident's evidence and record in a zip, with checksums that `sha256sum -c` reads."""

import io
import json
from datetime import datetime
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from zipfile import ZipFile

from django.utils import timezone

from dashboard.incidents.models import Clip, Incident

FACTS = [
    "id",
    "kind",
    "origin",
    "camera_name",
    "zone",
    "shift",
    "started_at",
    "raised_at",
    "escalated_at",
    "ended_at",
    "rule",
    "model_version",
    "low_confidence",
    "status",
    "acknowledged_at",
    "acknowledged_by",
    "resolved_at",
    "resolved_by",
    "review",
    "reviewed_at",
    "reviewed_by",
    "held_at",
    "held_by",
]


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def bundle(incident: Incident, exported_by: str) -> bytes:
    """Each file is compared with the checksum that was taken when it was stored."""
    clip, files = incident.clip or Clip(), dict[str, bytes]()
    evidence: dict[str, Any] = {}
    for name, stored, checksum in (
        ("snapshot.jpg", incident.snapshot, incident.snapshot_sha256),
        ("clip.mp4", clip.file, clip.sha256),
    ):
        try:
            with stored.open() as file:
                files[name] = file.read()
            state = "unchanged" if digest(files[name]) == checksum else "changed"
        except ValueError, FileNotFoundError:
            state = "missing"
        evidence[name] = {"state": state, "sha256_when_stored": checksum or None}
    record = {name: getattr(incident, name) for name in FACTS} | {
        "site": incident.site and incident.site.name,
        "time_zone": incident.site.time_zone if incident.site else "UTC",
        "clip_starts_at": clip.starts_at,
        "notes": list(incident.notes.values("at", "author", "text")),
        "evidence": evidence,
        "exported_at": timezone.now(),
        "exported_by": exported_by,
        "software": f"SiteSafety {version('sitesafety')}",
    }

    def written(value: object) -> str:
        zone = incident.site.zone if incident.site else None
        is_local = isinstance(value, datetime) and zone
        return value.astimezone(zone).isoformat() if is_local else str(value)  # type: ignore[attr-defined]

    files["incident.json"] = json.dumps(
        record, indent=2, ensure_ascii=False, default=written
    ).encode()
    sums = "".join(f"{digest(content)}  {name}\n" for name, content in files.items())
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (files | {"SHA256SUMS": sums.encode()}).items():
            archive.writestr(name, content)
    return packed.getvalue()
