"""Rows wait here until they are delivered. Claims are conditional UPDATEs, so any process may send."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid7

from django.db.models import F, Max, Min
from django.utils import timezone

from dashboard.incidents.models import Review, Status
from dashboard.notifications.models import CLAIM_FOR, Contact, Event, Notification

KEPT_FOR = timedelta(days=90)
FIRST_RETRY_S, LAST_URGENT_RETRY_S, LAST_RETRY_S = 2, 30, 300
# Of the events that are batched: seconds to gather more, and the least between two messages.
PACE: dict[str, tuple[float, float]] = {
    Event.GEAR: (30, 300),
    Event.INTRUSION: (0, 60),
    Event.BLIND: (10, 60),
    Event.DEAD: (0, 60),
    Event.BACK: (10, 60),
}


def post(contact: Contact, event: Event, about: object, due_at: datetime, **fields: Any) -> None:
    """Idempotent."""
    if event in PACE:
        gather_s, apart_s = PACE[event]
        last = contact.notifications.filter(event=event).aggregate(at=Max("sent_at"))["at"]
        due_at += timedelta(seconds=gather_s)
        due_at = max(due_at, last + timedelta(seconds=apart_s)) if last else due_at
        # A batch that waits, be it for another try, takes the newcomer along.
        batch = contact.notifications.filter(event=event).waiting()
        due_at = max(due_at, batch.aggregate(at=Min("due_at"))["at"] or due_at)
    contact.notifications.get_or_create(
        event=event, about=str(about), defaults={"due_at": due_at, **fields}
    )


def is_moot(row: Notification) -> bool:
    """The first word of a fall always goes out, even if someone has dealt with it by now."""
    if not (incident := row.incident) or row.event == Event.FALL:
        return False
    if row.event == Event.UNANSWERED:
        return incident.status != Status.NEW
    return incident.review in (Review.FALSE, Review.EXEMPT) or incident.mute_id is not None


def claim(busy_contacts: Collection[int]) -> list[Notification]:
    """The rows of the next message, falls first. Empty when none is due."""
    free = Notification.objects.unclaimed()
    due = free.due().exclude(contact__in=busy_contacts)
    for events in (set(Event.values) - PACE.keys(), PACE.keys()):
        while first := due.filter(event__in=events).order_by("attempts", "due_at").first():
            batch = free.filter(contact=first.contact_id, event=first.event)
            (batch if first.event in PACE else due.filter(pk=first.pk)).update(
                claim=(token := uuid7()),
                claimed_until=timezone.now() + CLAIM_FOR,
                attempts=F("attempts") + 1,
            )
            won = Notification.objects.waiting().filter(claim=token).order_by("at", "pk")
            rows = list(won.select_related("contact__site", "incident"))
            won.filter(pk__in=[row.pk for row in rows if is_moot(row)]).delete()
            if rows := [row for row in rows if not is_moot(row)]:
                return rows
    return []


def settle(rows: Sequence[Notification], error: str) -> None:
    first, now = rows[0], timezone.now()
    claimed = Notification.objects.waiting().filter(claim=first.claim)
    if not error:
        claimed.update(sent_at=now, error="")
        if first.event in PACE:  # those that came while this one was on its way
            not_before = now + timedelta(seconds=PACE[first.event][1])
            later = first.contact.notifications.unclaimed().filter(event=first.event)
            later.update(due_at=not_before)
        return
    longest_s = LAST_RETRY_S if first.event in PACE else LAST_URGENT_RETRY_S
    wait_s = min(longest_s, FIRST_RETRY_S ** min(first.attempts, 10))
    claimed.update(error=error, claimed_until=None, due_at=now + timedelta(seconds=wait_s))


def reconsider(contact: Contact) -> None:
    """After an edit or a good test, what failed is tried at once."""
    if contact.enabled:
        contact.notifications.failing().update(due_at=timezone.now())
    else:
        contact.notifications.waiting().delete()


def forget_old() -> None:
    Notification.objects.filter(at__lt=timezone.now() - KEPT_FOR).exclude(sent_at=None).delete()
