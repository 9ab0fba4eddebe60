"""Lets other apps hear of incidents without this one knowing them."""

from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from dashboard.incidents.models import Incident

incident_alarmed = Signal()  # inside the transaction that raises, escalates or unmutes it
incident_changed = Signal()
something_changed = Signal()  # else that the live page shows


def announce(pk: UUID) -> None:
    """Only once the row is committed: nobody may see an incident that could still be lost."""

    def send() -> None:
        incident_changed.send(Incident, incident=Incident.objects.get(pk=pk))

    transaction.on_commit(send, robust=True)


def wall_changed() -> None:
    transaction.on_commit(lambda: something_changed.send(None), robust=True)
