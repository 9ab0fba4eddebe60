"""Writes the audit log. Callers pass only text that may be shown."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone

from dashboard.audit.models import Action, Entry

SAME_LOOK = timedelta(hours=1)
COMMAND_LINE = "(command line)"

type Settings = Mapping[str, object]


def record(
    user: object, site: Any, action: Action, subject: str, details: str = "", url: str = ""
) -> None:
    Entry.objects.create(
        username=str(user),
        site=site,
        site_name=str(site or ""),
        action=action,
        subject=subject,
        details=details,
        url=url,
    )


def record_change(user: object, site: Any, subject: str, before: Settings, after: Settings) -> bool:
    """Nothing before is an addition, and nothing after a removal. False if nothing changed."""
    if before and after:
        action = Action.CHANGED
        lines = [
            f"{name}: {before.get(name) or 'none'} → {after.get(name) or 'none'}"
            for name in {**before, **after}
            if before.get(name) != after.get(name)
        ]
    else:
        action = Action.ADDED if after else Action.REMOVED
        lines = [f"{name}: {value}" for name, value in (after or before).items() if value]
    if lines:
        record(user, site, action, subject, "\n".join(lines))
    return bool(lines)


def record_look(user: object, site: Any, action: Action, subject: str, url: str = "") -> None:
    """Once an hour for the same thing, or thumbnails and reloads would bury the rest."""
    recent = Entry.objects.filter(username=str(user), at__gt=timezone.now() - SAME_LOOK)
    if not recent.filter(site=site, action=action, subject=subject, url=url).exists():
        record(user, site, action, subject, url=url)


def yes_no(flag: bool) -> str:
    return "yes" if flag else "no"
