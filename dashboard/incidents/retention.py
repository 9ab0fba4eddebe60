"""Deletes snapshots once their site's time for keeping them is up."""

import logging
from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from dashboard.incidents.models import Incident
from dashboard.sites.models import Site

log = logging.getLogger(__name__)

MOST_AT_ONCE = 500


def delete_old_snapshots() -> None:
    for site in Site.objects.all():
        cutoff = timezone.now() - timedelta(days=site.keep_pictures_days)
        old = Incident.objects.filter(site=site, raised_at__lt=cutoff).exclude(snapshot="")
        for pk, name in old.values_list("pk", "snapshot")[:MOST_AT_ONCE]:
            try:
                default_storage.delete(name)
            except OSError as error:
                log.error("An old snapshot cannot be deleted: %s", error)
                return
            Incident.objects.filter(pk=pk).update(snapshot="", snapshot_deleted=True)
