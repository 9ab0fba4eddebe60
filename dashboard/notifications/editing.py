"""Changes to contacts, with all that must follow from them."""

from typing import Any

from django.db import transaction

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.notifications import messages, outbox, services
from dashboard.notifications.forms import ContactForm
from dashboard.notifications.models import Contact


def subject(contact: Contact) -> str:
    return f"Contact {contact}"


@transaction.atomic
def save(user: object, form: ContactForm, periods: Any, before: log.Settings) -> None:
    contact = form.save()
    periods.save()
    address = {"Address": "a new one"} if before and form.cleaned_data["address"] else {}
    log.record_change(
        user, contact.site, subject(contact), before, {**contact.settings(), **address}
    )
    outbox.reconsider(contact)


@transaction.atomic
def remove(user: object, contact: Contact) -> None:
    log.record_change(user, contact.site, subject(contact), contact.settings(), {})
    contact.delete()


def test(user: object, contact: Contact) -> str:
    """Why it failed; nothing if it was delivered."""
    log.record(user, contact.site, Action.TESTED, subject(contact))
    if not (error := services.send(contact.url, messages.for_test(contact))):
        outbox.reconsider(contact)
    return error
