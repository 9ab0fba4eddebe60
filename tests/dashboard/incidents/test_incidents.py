from dataclasses import replace
from datetime import timedelta
from itertools import permutations
from uuid import uuid7

import pytest
from django.db import transaction
from django.utils import timezone

from dashboard.cameras import leases
from dashboard.cameras.models import Camera
from dashboard.cameras.types import WorkerInfo
from dashboard.incidents import handling
from dashboard.incidents.models import Incident
from dashboard.incidents.signals import incident_changed
from dashboard.incidents.store import end_abandoned, keep_open, ongoing, store
from dashboard.incidents.types import Sighted
from detector.vocabulary import Kind
from tests.support.records import finding


@pytest.mark.parametrize("order", sorted(set(permutations("sse"))))
def test_a_start_and_an_end_make_one_incident_in_any_order(camera, order):
    start = finding(camera)
    end = replace(start, snapshot=b"", ended_at=start.started_at + timedelta(seconds=75))
    for step in order:
        store({"s": start, "e": end}[step])
    incident = Incident.objects.get()
    assert (incident.duration, incident.origin, incident.camera) == ("1 min 15 s", "live", camera)
    with incident.snapshot.open() as file:
        assert file.read() == start.snapshot


def test_a_worker_never_undoes_what_a_person_did(camera):
    store(record := finding(camera))
    handling.resolve(Incident.objects.get(), "first")
    store(replace(record, ended_at=timezone.now()))
    assert Incident.objects.get().status == "resolved"


def test_an_incident_is_announced_only_once_it_is_committed(camera, transactional_db):
    heard = []

    def listen(incident, **_):
        heard.append(incident.pk)

    incident_changed.connect(listen)
    with transaction.atomic():
        store(finding(camera))
        transaction.set_rollback(True)
    with transaction.atomic():
        store(record := finding(camera))
        assert heard == []
    assert heard == [record.id]


@pytest.mark.parametrize(
    ("kind", "seconds_after_handover", "stored"),
    [
        (Kind.NO_HELMET, (-30, -28), True),
        (Kind.NO_HELMET, (-30, 30), False),
        (Kind.FALL, (-1, 1), True),
        (Kind.FALL, (30, 31), False),
    ],
)
def test_a_late_finding_counts_unless_another_worker_held_the_camera_then(
    camera, kind, seconds_after_handover, stored
):
    Camera.objects.update(lease_epoch=1)
    leases.tick(WorkerInfo(uuid7(), "other", "CPU", ()), {})
    started_at, raised_at = (timezone.now() + timedelta(seconds=s) for s in seconds_after_handover)
    store(finding(camera, kind=kind, started_at=started_at, raised_at=raised_at))
    assert Incident.objects.exists() == stored


def test_a_stale_worker_cannot_end_what_the_next_one_still_sees(camera):
    store(record := finding(camera))
    Camera.objects.update(lease_epoch=2)
    Incident.objects.update(last_seen_at=record.raised_at + timedelta(seconds=20))
    store(replace(record, ended_at=record.raised_at))
    assert Incident.objects.get().ended_at is None


def test_the_alarm_arrives_when_its_camera_is_gone_and_its_picture_cannot_be_saved(
    admin_client, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path / "a file"
    settings.MEDIA_ROOT.touch()
    store(record := finding(kind=Kind.FALL))
    assert "No snapshot" in admin_client.get(f"/incidents/{record.id}/").text
    assert admin_client.get(f"/incidents/{record.id}/snapshot.jpg").status_code == 404


def seen(ago):
    return Sighted(timezone.now() - ago, [1, 2, 3, 4], [[0.1] * 3, [0.2] * 3])


def test_only_incidents_that_no_worker_vouches_for_are_ended(camera):
    long_ago = timezone.now() - timedelta(minutes=5)
    abandoned, current = (finding(camera, started_at=long_ago) for _ in range(2))
    store(abandoned)
    store(current)
    keep_open({current.id: seen(timedelta(0))})
    end_abandoned()
    assert dict(Incident.objects.values_list("id", "ended_at")) == {
        abandoned.id: long_ago,
        current.id: None,
    }


@pytest.mark.parametrize(("minutes_ago", "resumable"), [(2, True), (15, False)])
def test_an_abandoned_incident_can_be_resumed_for_a_while(camera, minutes_ago, resumable):
    store(record := finding(camera, started_at=timezone.now() - timedelta(hours=1)))
    keep_open({record.id: (last := seen(timedelta(minutes=minutes_ago)))})
    end_abandoned()
    assert [incident.last for incident in ongoing([camera.pk])[camera.pk]] == [last] * resumable
    keep_open({record.id: seen(timedelta(0))})
    assert Incident.objects.get().ended_at == (None if resumable else last.at)


def test_an_incident_that_is_over_keeps_nothing_of_its_persons_looks(camera):
    store(record := finding(camera))
    keep_open({record.id: seen(timedelta(0))})
    store(replace(record, ended_at=(end := timezone.now())))
    keep_open({record.id: seen(timedelta(seconds=-5))})
    assert Incident.objects.values_list("trace", "ended_at").get() == (None, end)


@pytest.mark.parametrize("late_first", [False, True])
def test_staying_down_escalates_the_same_incident(camera, late_first):
    fall = finding(camera, kind=Kind.FALL)
    records = [fall, replace(fall, snapshot=b"", escalated_at=timezone.now())]
    for record in reversed(records) if late_first else records:
        store(record)
    assert Incident.objects.get().label == "Fall, stayed down"


@pytest.mark.parametrize(("action", "review"), [("confirm", "confirmed"), ("reject", "false")])
def test_a_low_confidence_incident_is_no_alarm_and_waits_for_review(
    supervisor, camera, action, review
):
    store(record := finding(camera, kind=Kind.NO_GLOVES, low_confidence=True))
    assert (Incident.objects.alarms().count(), Incident.objects.to_review().count()) == (0, 1)
    assert "Low confidence" in supervisor.get("/incidents/").text
    for each in (action, "confirm", "reject"):
        supervisor.post("/incidents/handle/", {"incident": record.id, "action": each})
    assert Incident.objects.values_list("review", "status").get() == (review, "resolved")


def test_the_first_to_acknowledge_stays_on_record(supervisor, incident):
    fields = {"incident": incident.pk, "action": "acknowledge"}
    assert supervisor.get("/incidents/handle/", fields).status_code == 405
    assert supervisor.post("/incidents/handle/", fields).url == incident.get_absolute_url()
    handling.acknowledge(incident, "second")
    assert Incident.objects.values_list("status", "acknowledged_by").get() == (
        "acknowledged",
        "supervisor",
    )


def test_the_list_is_newest_first_filtered_and_paged(supervisor, camera):
    records = [finding(camera, kind=Kind.FALL if n % 10 == 0 else Kind.NO_BELT) for n in range(60)]
    for record in records:
        store(record)

    def listed(query):
        return [
            incident.pk for incident in supervisor.get(f"/incidents/?{query}").context["page"].items
        ]

    older = f"cursor={supervisor.get('/incidents/').context['page'].next_cursor}"
    assert listed("") + listed(older) == [record.id for record in reversed(records)]
    assert listed(f"kind=fall&camera={camera.pk}") == [records[n].id for n in range(50, -1, -10)]
    assert listed("kind=nonsense") == listed("status=resolved") == []
    assert "kind=no_belt&amp;cursor=" in supervisor.get("/incidents/?kind=no_belt").text


def test_a_snapshot_is_kept_out_of_shared_caches(supervisor, incident):
    response = supervisor.get(f"{incident.get_absolute_url()}snapshot.jpg")
    assert (response.content[:2], response["Content-Type"]) == (b"\xff\xd8", "image/jpeg")
    assert "private" in response["Cache-Control"]
