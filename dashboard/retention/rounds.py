"""One round of deleting all that is past its time."""

from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from dashboard.cameras.models import Spell
from dashboard.incidents.models import Incident
from dashboard.reports.models import Digest, Tally
from dashboard.retention import pairing, pictures
from dashboard.sites.models import Day, Site
from dashboard.uploads import jobs

MOST_ROWS = 5000


@transaction.atomic
def delete_old_statistics(site: Site) -> None:
    """Incidents go only after their pictures, which nothing else would find."""
    kept_for = timedelta(days=site.keep_statistics_days)
    first_day, cutoff = site.today - kept_for, timezone.now() - kept_for - timedelta(days=1)
    days = set()
    for rows in (
        Incident.objects.filter(held_at=None, snapshot="").select_for_update(),
        Tally.objects.all(),
    ):
        old = rows.filter(site=site, day__lt=first_day).order_by()
        batch: dict[Any, date] = dict(old.values_list("pk", "day")[:MOST_ROWS])
        rows.filter(pk__in=batch).delete()
        days |= set(batch.values())
    spells = Spell.objects.filter(site=site, started_at__lt=cutoff, until__lt=cutoff).order_by()
    Spell.objects.filter(pk__in=list(spells.values_list("pk", flat=True)[:MOST_ROWS])).delete()
    if days:
        Digest.objects.filter(site=site, first_day__lt=first_day).delete()
    Day.objects.touch(site.pk, days)


def delete_what_is_due() -> None:
    if not pairing.begin_round():
        return
    pictures.delete_old()
    pictures.delete_unwanted_samples()
    pictures.keep_under_ceiling()
    for site in Site.objects.all():
        delete_old_statistics(site)
        jobs.forget_old(site)
