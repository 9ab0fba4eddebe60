"""What people do with an incident. Of two who act at once, the first stays on record."""

from django.db import transaction
from django.utils import timezone

from dashboard.incidents.models import Incident, Review, Status
from dashboard.incidents.signals import announce


def acknowledge(incident: Incident, name: str) -> None:
    row = Incident.objects.filter(pk=incident.pk, status=Status.NEW)
    if row.update(status=Status.ACKNOWLEDGED, acknowledged_at=timezone.now(), acknowledged_by=name):
        announce(incident.pk)


def resolve(incident: Incident, name: str) -> None:
    row = Incident.objects.filter(pk=incident.pk).unresolved()
    if row.update(status=Status.RESOLVED, resolved_at=timezone.now(), resolved_by=name):
        announce(incident.pk)


@transaction.atomic
def review(incident: Incident, name: str, outcome: Review) -> None:
    """A judged incident needs nothing more, so this also resolves it."""
    if Incident.objects.filter(pk=incident.pk, review=Review.UNREVIEWED).update(review=outcome):
        resolve(incident, name)
