"""Deletes snapshots and clips once their site's time for keeping them is up."""

import logging
from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from dashboard.incidents.models import Clip, Incident
from dashboard.sites.models import Site

log = logging.getLogger(__name__)

MOST_AT_ONCE = 500


def delete_old_evidence() -> None:
    for site in Site.objects.all():
        try:
            delete_at(site)
        except OSError as error:
            log.error("Old evidence cannot be deleted: %s", error)


def delete_at(site: Site) -> None:
    cutoff = timezone.now() - timedelta(days=site.keep_pictures_days)
    old = Incident.objects.filter(site=site, raised_at__lt=cutoff).exclude(snapshot="")
    for pk, name in old.values_list("pk", "snapshot")[:MOST_AT_ONCE]:
        default_storage.delete(name)
        Incident.objects.filter(pk=pk).update(snapshot="", snapshot_deleted=True)
    for clip in Clip.objects.filter(site=site, starts_at__lt=cutoff)[:MOST_AT_ONCE]:
        clip.file.delete(save=False)
        clip.delete()
