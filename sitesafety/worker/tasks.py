"""What beat has the workers do."""

import threading

from celery import shared_task
from django.core.management import call_command
from django.db import close_old_connections

from dashboard.background import attempt
from dashboard.cameras import leases, probes, surveys
from dashboard.incidents import mutes, store
from dashboard.notifications import outbox
from dashboard.reports import digests, ledger, mailing
from dashboard.retention import rounds
from dashboard.sites.models import Site

tidying = threading.Lock()


@shared_task(name="sweep")
def sweep() -> None:
    close_old_connections()
    store.end_abandoned()
    mutes.close_expired()
    leases.forget_dead_workers()
    probes.forget_old()
    surveys.forget_old_stills()
    outbox.forget_old()
    call_command("clearsessions")


@shared_task(name="tidy")
def tidy() -> None:
    """What may take long, and so must not hold up a sweep, nor pile up behind itself."""
    if tidying.acquire(blocking=False):
        for job in (rounds.delete_what_is_due, ledger.forget_receipts, prepare, mailing.send_due):
            attempt(job)
        tidying.release()


def prepare() -> None:
    for site in Site.objects.all():
        digests.prepare(site)
