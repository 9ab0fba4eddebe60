"""What beat has the workers do."""

from celery import shared_task
from django.core.management import call_command
from django.db import close_old_connections

from dashboard.cameras import leases, probes, surveys
from dashboard.incidents import mutes, retention, store
from dashboard.notifications import outbox


@shared_task(name="sweep")
def sweep() -> None:
    close_old_connections()
    store.end_abandoned()
    mutes.close_expired()
    leases.forget_dead_workers()
    probes.forget_old()
    surveys.forget_old_stills()
    retention.delete_old_evidence()
    outbox.forget_old()
    call_command("clearsessions")
