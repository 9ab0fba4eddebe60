"""What a notification says, in its contact's language and its site's time."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from dashboard.notifications.models import Contact, Event, Notification

MOST_LINES = 10


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    level: str = "info"  # one of Apprise's notify types
    jpeg: bytes = field(default=b"", repr=False)


def link(contact: Contact, path: str) -> str:
    return (settings.SITE_URL or contact.saved_from) + path


def heading(row: Notification) -> str:
    named_by_kind = row.incident and row.event in (Event.FALL, Event.GEAR)
    return (
        row.incident.get_kind_display()
        if row.incident and named_by_kind
        else row.get_event_display()
    )


def lines(rows: Sequence[Notification]) -> list[str]:
    """A line for each kind and place, with the time of its first."""
    alike = defaultdict(list)
    for row in rows:
        zone = row.incident.rule.get("zone") if row.incident else None
        alike[heading(row), " · ".join(filter(None, [row.subject, zone]))].append(row)
    written = []
    for (what, where), (first, *others) in alike.items():
        when = f"{first.at.astimezone(first.contact.site.zone):%Y-%m-%d %H:%M:%S %Z}"
        count = f" × {1 + len(others)}" if others else ""
        why = f" ({_(first.detail)})" if first.detail else ""
        written.append(f"{what}{count}: {where}, {when}{why}")
    if left_out := len(written[MOST_LINES:]):
        written[MOST_LINES:] = [_("and %(count)d more") % {"count": left_out}]
    return written


def path_for(rows: Sequence[Notification]) -> str:
    if not (incident := rows[0].incident):
        return reverse("live")
    listed = f"{reverse('incidents')}?{urlencode({'site': incident.site_id})}"
    return listed if rows[1:] else incident.get_absolute_url()


def picture_for(row: Notification) -> bytes:
    """Every third attempt goes without, in case that the picture is what the service refuses."""
    if row.contact.with_picture and row.attempts % 3 and row.incident and row.incident.snapshot:
        with suppress(OSError), row.incident.snapshot.open() as file:  # the news matters more
            return file.read()
    return b""


def compose(rows: Sequence[Notification]) -> Message:
    first, contact = rows[0], rows[0].contact
    is_fall = first.incident and first.incident.is_urgent
    level = "failure" if is_fall else "success" if first.event == Event.BACK else "warning"
    with translation.override(contact.language):
        title = f"{first.get_event_display()} × {len(rows)}" if rows[1:] else heading(first)
        body = "\n".join([*lines(rows), link(contact, path_for(rows))])
    return Message(f"{title} · {contact.site}", body, level, picture_for(first))


def for_test(contact: Contact) -> Message:
    with translation.override(contact.language):
        body = _("This is a test. Notifications from SiteSafety will reach you here.")
        return Message(f"{_('Test')} · {contact.site}", f"{body}\n{link(contact, reverse('live'))}")
