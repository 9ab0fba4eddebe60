from dataclasses import replace
from datetime import timedelta
from itertools import permutations
from uuid import uuid7

import pytest
from django.db import transaction
from django.utils import timezone

from dashboard.cameras import leases
from dashboard.cameras.models import Camera
from dashboard.incidents import handling
from dashboard.incidents.models import Incident
from dashboard.incidents.signals import incident_changed
from dashboard.incidents.store import end_abandoned, keep_open, store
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


@pytest.mark.parametrize(("seconds_after_handover", "stored"), [(-30, True), (30, False)])
def test_a_late_finding_counts_unless_another_worker_held_the_camera_then(
    camera, seconds_after_handover, stored
):
    Camera.objects.update(lease_epoch=1)
    leases.tick(uuid7(), "other", "CPU", {})
    store(finding(camera, started_at=timezone.now() + timedelta(seconds=seconds_after_handover)))
    assert Incident.objects.exists() == stored


def test_the_alarm_arrives_when_its_camera_is_gone_and_its_picture_cannot_be_saved(
    admin_client, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path / "a file"
    settings.MEDIA_ROOT.touch()
    store(record := finding(kind=Kind.FALL))
    assert "No snapshot" in admin_client.get(f"/incidents/{record.id}/").text
    assert admin_client.get(f"/incidents/{record.id}/snapshot.jpg").status_code == 404


def test_only_incidents_that_no_worker_vouches_for_are_ended(camera):
    long_ago = timezone.now() - timedelta(minutes=5)
    for record in (
        abandoned := finding(camera, raised_at=long_ago),
        ongoing := finding(camera, raised_at=long_ago),
    ):
        store(record)
    keep_open([ongoing.id])
    end_abandoned()
    assert dict(Incident.objects.values_list("id", "ended_at")) == {
        abandoned.id: long_ago,
        ongoing.id: None,
    }


def test_the_first_to_acknowledge_stays_on_record(supervisor, incident):
    url = incident.get_absolute_url()
    assert supervisor.get(f"{url}acknowledge/").status_code == 405
    supervisor.post(f"{url}acknowledge/")
    handling.acknowledge(incident, "second")
    assert Incident.objects.values_list("status", "acknowledged_by").get() == (
        "acknowledged",
        "supervisor",
    )


def test_the_list_is_newest_first_filtered_and_paged(supervisor, camera):
    records = [finding(camera, kind=Kind.FALL if n % 10 == 0 else Kind.NO_BELT) for n in range(30)]
    for record in records:
        store(record)

    def listed(query):
        return [incident.pk for incident in supervisor.get(f"/incidents/?{query}").context["page"]]

    assert listed("") + listed("page=2") == [record.id for record in reversed(records)]
    assert listed(f"kind=fall&camera={camera.pk}") == [records[n].id for n in (20, 10, 0)]
    assert listed("kind=nonsense") == listed("status=resolved") == []
    assert "kind=no_belt&amp;page=2" in supervisor.get("/incidents/?kind=no_belt").text


def test_a_snapshot_is_kept_out_of_shared_caches(supervisor, incident):
    response = supervisor.get(f"{incident.get_absolute_url()}snapshot.jpg")
    assert (response.content[:2], response["Content-Type"]) == (b"\xff\xd8", "image/jpeg")
    assert "private" in response["Cache-Control"]
