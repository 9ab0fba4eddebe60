"""Which worker holds which camera. Every change is one conditional UPDATE, so two never both win."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta
from math import ceil, isfinite
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Now

from dashboard.cameras.models import LEASE, Camera, Worker
from dashboard.cameras.types import Health, Lease, WorkerInfo
from detector.vocabulary import Rules

FORGET_WORKERS_AFTER = timedelta(days=1)
LOST_PASSWORD = "The password was saved under another secret key. Enter it again"
FREE = Q(worker=None) | Q(leased_until__lte=Now())


def tick(worker: WorkerInfo, health: Mapping[int, Health]) -> list[Lease]:
    """Renews a worker's leases, evens out its share, and returns what it should now watch."""
    worker_id = worker.id
    Worker.objects.update_or_create(id=worker_id, defaults=asdict(worker) | {"seen_at": Now()})
    held = Camera.objects.filter(worker=worker_id)
    with transaction.atomic():
        for camera in held.order_by("pk"):
            renew(camera, health.get(camera.pk))
    held.filter(enabled=False).update(worker=None, leased_until=None)
    take_fair_share(worker_id)
    return [lease_of(camera, worker_id) for camera in held.with_state()]


def renew(camera: Camera, health: Health | None) -> None:
    changes: dict[str, object] = {"leased_until": Now() + LEASE}
    if health:
        changes["problem"] = LOST_PASSWORD if camera.password_is_lost else health.problem
        if isfinite(age_s := time.monotonic() - health.analysed_s):
            changes["analysed_at"] = Now() - timedelta(seconds=age_s)
    Camera.objects.filter(
        pk=camera.pk, worker=camera.worker_id, lease_epoch=camera.lease_epoch
    ).update(**changes)


def take_fair_share(worker_id: UUID) -> None:
    enabled = Camera.objects.filter(enabled=True).order_by("pk")
    share = ceil(enabled.count() / max(1, Worker.objects.alive().count()))
    held = list(enabled.filter(worker=worker_id).values_list("pk", flat=True))
    enabled.filter(worker=worker_id, pk__in=held[share:]).update(worker=None, leased_until=None)
    for pk in enabled.filter(FREE).values_list("pk", flat=True)[: max(0, share - len(held))]:
        enabled.filter(FREE, pk=pk).update(
            worker=worker_id,
            lease_epoch=F("lease_epoch") + 1,
            leased_at=Now(),
            leased_until=Now() + LEASE,
            problem="",
        )


def lease_of(camera: Camera, worker_id: UUID) -> Lease:
    return Lease(
        camera_id=camera.pk,
        worker_id=worker_id,
        epoch=camera.lease_epoch,
        name=camera.name,
        url="" if camera.password_is_lost else camera.source.url,
        rules=Rules(camera.required, camera.down_after_s),
        is_demo=camera.is_demo,
        watched=bool(camera.watched_until and camera.watched_until > camera.now),
    )


def resign(worker_id: UUID) -> None:
    Camera.objects.filter(worker=worker_id).update(worker=None, leased_until=None)
    Worker.objects.filter(id=worker_id).delete()


def forget_dead_workers() -> None:
    Worker.objects.filter(seen_at__lt=Now() - FORGET_WORKERS_AFTER).delete()
