"""Lets other apps hear of incidents without this one knowing them."""

from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from dashboard.incidents.models import Incident

incident_changed = Signal()


def announce(pk: UUID) -> None:
    """Only once the row is committed: nobody may see an incident that could still be lost."""

    def send() -> None:
        incident_changed.send(Incident, incident=Incident.objects.get(pk=pk))

    transaction.on_commit(send, robust=True)
