"""What people do with an incident. Of two who act at once, the first stays on record."""

from django.db import transaction
from django.utils import timezone

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.incidents.models import Incident, Review, Status
from dashboard.incidents.signals import announce


def audit(incident: Incident, name: str, what: str) -> None:
    log.record(
        name, incident.site, Action.CHANGED, str(incident), what, incident.get_absolute_url()
    )


@transaction.atomic
def acknowledge(incident: Incident, name: str) -> None:
    row = Incident.objects.filter(pk=incident.pk, status=Status.NEW)
    if row.update(status=Status.ACKNOWLEDGED, acknowledged_at=timezone.now(), acknowledged_by=name):
        audit(incident, name, "Acknowledged")
        announce(incident.pk)


@transaction.atomic
def resolve(incident: Incident, name: str, note: str = "") -> None:
    """The note of someone who comes second is kept under the first's."""
    row = Incident.objects.filter(pk=incident.pk)
    if row.unresolved().update(
        status=Status.RESOLVED, resolved_at=timezone.now(), resolved_by=name
    ):
        audit(incident, name, "Resolved")
        announce(incident.pk)
    if note:
        incident.notes.get_or_create(author=name, text=note)


@transaction.atomic
def review(incident: Incident, name: str, outcome: Review, note: str = "") -> None:
    """A judged incident needs nothing more, so this also resolves it."""
    if Incident.objects.filter(pk=incident.pk, review=Review.UNREVIEWED).update(review=outcome):
        audit(incident, name, f"Review: {outcome.name.capitalize()}")
    resolve(incident, name, note)
