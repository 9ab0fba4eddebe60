"""Pages of incidents by cursor: as quick at the millionth as at the first, and steady as more arrive."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from dashboard.incidents.models import Incident

EPOCH, TICK = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)
MOST_COUNTED = 1000


def cursor_after(raised_at: datetime, pk: UUID) -> str:
    return f"{(raised_at - EPOCH) // TICK}_{pk.hex}"


def after[Rows: QuerySet[Incident, Any]](incidents: Rows, cursor: str | None) -> Rows:
    if not cursor:
        return incidents
    try:
        ticks, hexadecimal = cursor.split("_")
        raised_at, pk = EPOCH + int(ticks) * TICK, UUID(hexadecimal)
    except ValueError, OverflowError:
        raise ValidationError(_("This is not the cursor of a page.")) from None
    return incidents.filter(raised_at__lte=raised_at).exclude(raised_at=raised_at, pk__gte=pk)


@dataclass(frozen=True)
class Page:
    items: list[Incident]
    next_cursor: str | None
    rest: QuerySet[Incident]  # from this page on

    @property
    def count(self) -> str:
        """Counting all of a year would take longer than the page."""
        found = self.rest.values("pk")[: MOST_COUNTED + 1] if self.next_cursor else None
        count = len(self.items) if found is None else found.count()
        return f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"


def page_of(incidents: QuerySet[Incident], cursor: str | None, size: int) -> Page:
    rest = after(incidents, cursor)
    items = list(rest[: size + 1])
    last = items[size - 1] if items[size:] else None
    return Page(items[:size], cursor_after(last.raised_at, last.pk) if last else None, rest)


def chunks_of(incidents: QuerySet[Incident], fields: list[str], size: int) -> Iterator[list[Any]]:
    """A query for each, so that no transaction stays open for a slow download."""
    rows, cursor = incidents.values_list(*fields, named=True), None
    while chunk := list(after(rows, cursor)[:size]):
        yield chunk
        cursor = cursor_after(chunk[-1].raised_at, chunk[-1].id)
