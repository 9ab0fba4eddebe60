"""Which worker holds which camera. Every change is one conditional UPDATE, so two never both win."""

import time
from collections.abc import Collection, Mapping
from dataclasses import asdict
from datetime import datetime, timedelta
from math import ceil, isfinite
from uuid import UUID

from django.db import transaction
from django.db.models import Count, F, Q
from django.db.models.functions import Now
from django.utils.translation import gettext_noop

from dashboard.cameras import coverage
from dashboard.cameras.models import (
    AHEAD,
    LEASE,
    Camera,
    CameraQuerySet,
    Refusal,
    Spell,
    View,
    Worker,
)
from dashboard.cameras.states import State
from dashboard.cameras.types import Health, Lease, Survey, WorkerInfo
from detector.rules import Rules
from detector.sources import Problem, Source

FORGET_WORKERS_AFTER = timedelta(days=1)
FRESH_S = 1.5
NEWCOMER_FOR, GRACE = timedelta(seconds=30), timedelta(seconds=12)
LOST_ADDRESS = gettext_noop(
    "The address was saved under another secret key. Enter it and the password again"
)
FREE = Q(worker=None) | Q(leased_until__lte=Now()) | Q(leased_until__gt=Now() + LEASE + AHEAD)


def tick(worker: WorkerInfo, health: Mapping[int, Health]) -> list[Lease]:
    """Renews a worker's leases, evens out its share, and returns what it should now watch."""
    report(worker)
    for news in health.values():
        if news.problem == Problem.WRONG_PASSWORD:
            Refusal.objects.note(news.login)
    refused = set(Refusal.objects.standing().values_list("fingerprint", flat=True))
    held = Camera.objects.filter(worker=worker.id).order_by("pk")
    with transaction.atomic():
        cameras = list(
            held.with_state().select_related("spell").select_for_update(of=["self"], no_key=True)
        )
        steady = {c: health[c.pk] for c in cameras if goes_on_live(c, health.get(c.pk), refused)}
        renew_together(steady)
        for camera in cameras:
            if camera not in steady:
                renew(camera, health.get(camera.pk), refused)
    held.filter(enabled=False).update(worker=None, leased_until=None)
    take_fair_share(worker)
    mine = held.with_state().select_related("site", "view").defer("view__still", "view__profile")
    return [lease_of(camera, worker.id, refused) for camera in mine]


def report(worker: WorkerInfo) -> None:
    fields, row = asdict(worker) | {"seen_at": Now()}, Worker.objects.filter(id=worker.id)
    if not (row.alive().update(**fields) or row.update(**fields, returned_at=Now())):
        Worker.objects.create(**fields)


def on_databases_clock(now: datetime, monotonic_s: float) -> datetime:
    return now - timedelta(seconds=time.monotonic() - monotonic_s)


def goes_on_live(camera: Camera, health: Health | None, refused: Collection[str]) -> bool:
    return bool(
        health
        and not (health.problem or health.fault or camera.problem or health.login in refused)
        and time.monotonic() - health.analysed_s < FRESH_S
        and camera.spell
        and camera.state == camera.spell.state == State.LIVE
        and not coverage.silence(camera)
        and camera.spell.until - camera.now <= AHEAD
    )


def renew_together(steady: Mapping[Camera, Health]) -> None:
    """Two statements for nearly all cameras, as of the oldest of their latest frames. Needs their locks."""
    if steady:
        now = next(iter(steady)).now
        at = on_databases_clock(now, min(health.analysed_s for health in steady.values()))
        rows = Camera.objects.filter(pk__in=[camera.pk for camera in steady])
        rows.update(leased_until=now + LEASE, analysed_at=at)
        Spell.objects.filter(pk__in=[c.spell.pk for c in steady if c.spell], until__lt=at).update(
            until=at
        )


def renew(camera: Camera, health: Health | None, refused: Collection[str]) -> None:
    camera.leased_until, since = camera.now + LEASE, None
    if health:
        camera.problem, camera.fault = health.problem, ""
        if (source := camera.source) is None:
            camera.problem = LOST_ADDRESS
        elif source.fingerprint in refused:
            camera.problem = Problem.WRONG_PASSWORD
        if isfinite(health.analysed_s):
            camera.analysed_at = on_databases_clock(camera.now, health.analysed_s)
        if health.fault:
            camera.fault, since = health.fault[0], on_databases_clock(camera.now, health.fault[1])
    row = Camera.objects.filter(
        pk=camera.pk, worker=camera.worker_id, lease_epoch=camera.lease_epoch
    )
    fields = ("leased_until", "problem", "fault", "analysed_at")
    if row.update(**{name: getattr(camera, name) for name in fields}):
        coverage.note(camera, since)


def shares(cameras: int, capacities: Mapping[UUID, float]) -> dict[UUID, int]:
    """Rounded up, so that there is always a taker."""
    total = sum(capacities.values())
    return {pk: ceil(round(cameras * own / total, 6)) for pk, own in capacities.items()}


def take_fair_share(worker: WorkerInfo) -> None:
    enabled, worker_id = Camera.objects.filter(enabled=True).order_by("pk"), worker.id
    workers = Worker.objects.alive().annotate(now=Now()).defer("figures")
    alive = {each.pk: each for each in workers}
    holding = dict(enabled.order_by().values_list("worker").annotate(Count("pk")))
    capacities = {pk: each.capacity for pk, each in alive.items()} | {worker_id: worker.capacity}
    due = shares(sum(holding.values()), capacities)
    spare = holding.get(worker_id, 0) - due[worker_id]

    def came_within(pk: UUID, span: timedelta, *names: str) -> bool:
        times = (getattr(alive[pk], name) for name in names) if pk in alive else ()
        return any(at and abs(alive[pk].now - at) < span for at in times)

    # Handing a camera over interrupts it, so that is done only for a worker that is new or idle.
    if spare > 0 and any(
        pk not in holding or came_within(pk, NEWCOMER_FOR, "joined_at", "returned_at")
        for pk in alive.keys() - {worker_id}
    ):
        mine = enabled.filter(worker=worker_id)
        given = list(mine.values_list("pk", flat=True))[due[worker_id] :]
        mine.filter(pk__in=given).update(worker=None, leased_until=None)
    # After the database was away, the others' leases have run out too, and they are about to renew them.
    free = enabled.filter(Q(worker=None) if came_within(worker_id, GRACE, "returned_at") else FREE)
    for pk in free.values_list("pk", flat=True)[: max(0, -spare)]:
        take(free.filter(pk=pk), worker_id)


@transaction.atomic
def take(row: CameraQuerySet, worker_id: UUID) -> None:
    camera = (
        row.with_state().select_related("spell").select_for_update(of=["self"], no_key=True).first()
    )
    if not camera:
        return
    until = camera.now + LEASE
    fields = {
        "worker_id": worker_id,
        "leased_at": camera.now,
        "leased_until": until,
        "problem": "",
        "fault": "",
    }
    if row.update(lease_epoch=F("lease_epoch") + 1, **fields):
        vars(camera).update(fields)
        coverage.note(camera, None)


def lease_of(camera: Camera, worker_id: UUID, refused: Collection[str]) -> Lease:
    address, view = camera.source, getattr(camera, "view", None) or View()
    login = address.fingerprint if address else ""
    source, is_watched = None, camera.watched_until and camera.watched_until > camera.now
    # A test that was refused does not cut off a stream that is still running.
    if address and (login not in refused or camera.is_analysed):
        source = Source(address.urls, camera.site.networks, camera.rotation)
    return Lease(
        camera_id=camera.pk,
        site_id=camera.site_id,
        worker_id=worker_id,
        epoch=camera.lease_epoch,
        name=camera.name,
        version=camera.version,
        source=source,
        login=login,
        rules=Rules(camera.required, camera.down_after_s, **camera.site.privacy),
        is_demo=camera.is_demo,
        pans=camera.pans,
        watched_px=camera.watched_px if is_watched else 0,
        survey=Survey(camera.pk, camera.aim_number, bytes(view.scene), tuple(view.heights)),
        still_wanted=camera.still_number
        if camera.still_number != (view.still_number or 0)
        else None,
    )


def resign(worker_id: UUID) -> None:
    Camera.objects.filter(worker=worker_id).update(worker=None, leased_until=None)
    Worker.objects.filter(id=worker_id).delete()


def forget_dead_workers() -> None:
    Worker.objects.filter(seen_at__lt=Now() - FORGET_WORKERS_AFTER).delete()
