"""What beat has the workers do."""

from celery import shared_task
from django.core.management import call_command
from django.db import close_old_connections

from dashboard.cameras import leases, probes, surveys
from dashboard.incidents import retention, store


@shared_task(name="sweep")
def sweep() -> None:
    close_old_connections()
    store.end_abandoned()
    leases.forget_dead_workers()
    probes.forget_old()
    surveys.forget_old_stills()
    retention.delete_old_snapshots()
    call_command("clearsessions")
