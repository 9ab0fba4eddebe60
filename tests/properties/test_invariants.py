"""What holds of leases, the spool, schedules and zones, whatever happens in whatever order."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID
from zoneinfo import ZoneInfo

import cv2
import numpy as np
from django.db import OperationalError, transaction
from django.db.models import F
from hypothesis import assume, given, settings
from hypothesis import strategies as some

from dashboard.cameras import leases
from dashboard.cameras.models import Camera, Worker
from dashboard.cameras.types import WorkerInfo
from dashboard.incidents.types import FindingRecord
from dashboard.sites.calendar import Calendar
from dashboard.sites.periods import Period
from detector.rules import Rules, Zone, ZoneKind
from detector.vocabulary import Item, Kind
from sitesafety.worker.spool import Spool
from tests.support.records import add_camera, finding

ZONES = some.sampled_from(
    ["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]
)
# Around the days on which those change their clocks.
INSTANTS = some.builds(
    lambda day, minutes: datetime(2027, *day, tzinfo=UTC) + timedelta(minutes=minutes),
    some.sampled_from([(3, 27), (4, 3), (9, 4), (10, 2), (10, 30)]),
    some.integers(0, 3 * 24 * 60),
)
TIMES = some.builds(time, some.integers(0, 23), some.sampled_from([0, 15, 30]))
POINTS = some.tuples(some.floats(0, 1, width=16), some.floats(0, 1, width=16))
OUTLINES = some.lists(POINTS, min_size=3, max_size=8).map(tuple)
EVERY_DAY = tuple(range(7))


def pass_time(seconds):
    for model, names in (
        (Worker, "seen_at joined_at returned_at"),
        (Camera, "leased_at leased_until"),
    ):
        model.objects.update(
            **{name: F(name) - timedelta(seconds=seconds) for name in names.split()}
        )


@settings(max_examples=30)
@given(
    some.lists(some.integers(1, 8), min_size=1, max_size=4),
    some.integers(0, 9),
    some.lists(
        some.tuples(
            some.sampled_from(["tick", "tick", "resign", 4, 10, -3600]), some.integers(0, 3)
        )
    ),
)
def test_an_epoch_has_one_holder_and_every_camera_ends_up_held(db, capacities, count, events):
    workers = [
        WorkerInfo(UUID(int=n), "host", "CPU", (), capacity=c) for n, c in enumerate(capacities)
    ]
    holders = {}

    def tick(worker):
        held = leases.tick(worker, {})
        for lease in held:
            assert holders.setdefault((lease.camera_id, lease.epoch), worker.id) == worker.id
            assert lease.epoch == max(epoch for pk, epoch in holders if pk == lease.camera_id)
        return [lease.camera_id for lease in held]

    with transaction.atomic():
        cameras = [add_camera(str(number)).pk for number in range(count)]
        for event, number in events:
            worker = workers[number % len(workers)]
            if event == "tick":
                tick(worker)
            elif event == "resign":
                leases.resign(worker.id)
            else:
                pass_time(event)
        survivors = workers[: 1 + len(events) % len(workers)]
        for _ in range(8):
            pass_time(4)
            held = [tick(worker) for worker in survivors]
        assert sorted(pk for each in held for pk in each) == cameras
        transaction.set_rollback(True)


@given(some.lists(some.floats(0.1, 500), min_size=1, max_size=30), some.integers(0, 2000))
def test_shares_cover_all_cameras_and_follow_capacity(capacities, count):
    shares = leases.shares(count, dict(enumerate(capacities)))
    assert sum(shares.values()) >= count
    assert all(abs(shares[n] - count * c / sum(capacities)) <= 1 for n, c in enumerate(capacities))


@settings(max_examples=40)
@given(
    some.lists(
        some.sampled_from(["restart", "drain", "refuse", "lose the answer"]) | some.text(max_size=9)
    )
)
def test_the_spool_delivers_each_record_unchanged_and_in_order(events):
    put, stored = [], []

    def failing(record, *, stores):
        stored.extend([record] * stores)
        raise OperationalError

    with TemporaryDirectory() as name:
        spool = Spool(Path(name), FindingRecord)
        for event in [*events, "drain"]:
            if event == "restart":
                spool = Spool(Path(name), FindingRecord)
            elif event == "drain":
                spool.drain(stored.append)
            elif event in ("refuse", "lose the answer"):
                with suppress(OperationalError):
                    spool.drain(
                        lambda record, event=event: failing(record, stores=event != "refuse")
                    )
            else:
                put.append(finding(camera_name=event, snapshot=event.encode(), frame=b"\x00\xff"))
                spool.put(put[-1])
        assert len(spool) == 0
    assert list({record.id: record for record in stored}.values()) == put


@given(some.sets(TIMES, min_size=1, max_size=4).map(sorted), ZONES, INSTANTS)
def test_shifts_that_meet_leave_no_minute_out_and_count_it_once(changes, zone, at):
    periods = [
        Period(EVERY_DAY, a, b) for a, b in zip(changes, [*changes[1:], changes[0]], strict=True)
    ]
    assert any(period.holds(at, ZoneInfo(zone)) for period in periods)
    calendar = Calendar(ZoneInfo(zone), [(str(period), period) for period in periods])
    moments, starts, ends = zip(
        *calendar.stretches(at, end := at + timedelta(hours=3)), strict=True
    )
    assert [at, *ends] == [*starts, end]
    assert all(moment.shift for moment in moments)


@given(some.sets(some.integers(0, 6)).map(tuple), TIMES, TIMES, INSTANTS)
def test_a_period_holds_as_the_wall_clock_says(days, start, end, at):
    local = at.astimezone(zone := ZoneInfo("Asia/Kathmandu"))
    today, yesterday, now = local.weekday() in days, (local.weekday() - 1) % 7 in days, local.time()
    if start < end:
        wanted = today and start <= now < end
    else:
        wanted = (today and now >= start) or (yesterday and now < end)
    assert Period(days, start, end).holds(at, zone) == wanted


@given(OUTLINES, POINTS)
def test_a_zone_holds_what_opencv_says_from_whichever_corner_it_is_drawn(outline, point):
    distance = cv2.pointPolygonTest(
        np.float32(outline) * 1024, np.multiply(point, 1024).tolist(), True
    )
    assume(abs(distance) > 0.01)
    drawn = outline, outline[::-1], outline[1:] + outline[:1]
    assert {Zone(ZoneKind.GEAR, each).contains(point) for each in drawn} == {distance > 0}


KINDS = some.lists(
    some.sampled_from([kind for kind in Kind if not kind.is_urgent]), max_size=3
).map(tuple)
ANY_ZONE = some.builds(Zone, some.sampled_from(ZoneKind), OUTLINES, KINDS, KINDS, some.booleans())


@given(some.lists(ANY_ZONE, max_size=5), some.sets(some.sampled_from(Item)).map(tuple), POINTS)
def test_zones_silence_no_fall_unasked_and_their_order_changes_no_alarm(zones, required, point):
    def raised(zones):
        rules = Rules(required, zones=tuple(zones))
        assert not rules.ignores_falls_at(point)
        return Counter((kind, rule.is_trial) for kind, rule in rules.at(point).items())

    assert raised(zones) == raised(zones[::-1])
    assert raised(zones) == raised([zone for zone in zones if zone.contains(point)])
