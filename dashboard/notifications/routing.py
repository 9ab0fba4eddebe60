"""Who is told of an incident. This runs in the transaction that stores it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from dashboard.incidents.models import Incident, Origin, Status
from dashboard.notifications import outbox
from dashboard.notifications.models import UNANSWERED, Contact, Event
from detector.vocabulary import Kind

ANSWER_WITHIN = timedelta(seconds=60)


def route(incident: Incident, **_: object) -> None:
    if incident.origin != Origin.LIVE or incident.low_confidence or incident.mute_id:
        return
    contacts, now = Contact.objects.filter(site=incident.site_id), timezone.now()

    def tell(whom: Iterable[Contact], event: Event, due_at: datetime = now) -> None:
        facts = {"incident": incident, "subject": incident.camera_name, "at": incident.raised_at}
        for contact in whom:
            outbox.post(contact, event, incident.pk, due_at, **facts)

    if not incident.is_urgent:
        event = Event.INTRUSION if incident.kind == Kind.INTRUSION else Event.GEAR
        tell(contacts.on_duty(now, incident.kind), event)
    elif incident.status != Status.RESOLVED:
        first, second = contacts.on_duty(now, Kind.FALL), contacts.on_duty(now, UNANSWERED)
        tell(first or second, Event.FALL)
        if incident.escalated_at:
            tell(first or second, Event.STAYED_DOWN)
        tell(second, Event.UNANSWERED, incident.raised_at + ANSWER_WITHIN)


def sites_with_someone_to_tell() -> set[int]:
    on_duty = Contact.objects.on_duty(timezone.now(), Kind.FALL, UNANSWERED)
    return {contact.site_id for contact in on_duty}
