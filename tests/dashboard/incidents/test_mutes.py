from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.audit.models import Entry
from dashboard.incidents import mutes
from dashboard.incidents.models import Incident, Mute
from dashboard.incidents.store import end_abandoned, store
from detector.vocabulary import Kind
from tests.support.records import add_camera, finding


def alarms():
    return set(Incident.objects.alarms().values_list("pk", flat=True))


def mute(client, incident_id, minutes=15):
    fields = {"action": "mute", "incident": incident_id, "minutes": minutes}
    return client.post("/incidents/handle/", fields).status_code


def test_a_mute_holds_for_one_kind_at_one_spot_on_one_camera(supervisor, camera, incident):
    mute(supervisor, incident.pk)
    store(finding(camera, spot=[0.42, 0.3, 0.52, 0.8]))
    others = [
        finding(camera, spot=[0.6, 0.3, 0.7, 0.8]),
        finding(camera, kind=Kind.NO_BELT),
        finding(camera, kind=Kind.FALL),
        finding(add_camera("Yard", camera.site)),
    ]
    for record in others:
        store(record)
    assert alarms() == {record.id for record in others}
    assert supervisor.get("/incidents/").text.count(">Muted<") == 2
    assert Entry.objects.filter(username="supervisor", subject__startswith="Mute of").exists()


@pytest.mark.parametrize(
    ("kind", "minutes"), [("fall", 15), ("person_down", 15), ("no_belt", ""), ("no_belt", 9999)]
)
def test_no_fall_is_muted_and_nothing_for_ever(supervisor, camera, kind, minutes):
    store(record := finding(camera, kind=Kind(kind)))
    assert (mute(supervisor, record.id, minutes), alarms()) == (400, {record.id})


@pytest.mark.parametrize("by_hand", [False, True])
def test_what_still_goes_on_when_a_mute_ends_is_an_alarm(supervisor, camera, incident, by_hand):
    mute(supervisor, incident.pk)
    store(over := finding(camera, ended_at=timezone.now()))
    if by_hand:
        supervisor.post(f"/mutes/{Mute.objects.get().pk}/lift/")
    else:
        Mute.objects.update(until=timezone.now())
        mutes.close_expired()
    assert (alarms(), Mute.objects.count()) == ({incident.pk}, 0)
    assert Incident.objects.get(pk=over.id).resolved_by == "supervisor"


def test_only_a_person_closes_a_fall(supervisor, camera, incident):
    mute(supervisor, incident.pk)
    long_ago = timezone.now() - timedelta(days=3)
    store(fall := finding(camera, kind=Kind.FALL, started_at=long_ago))
    store(replace(fall, ended_at=long_ago))
    end_abandoned()
    mutes.close(Mute.objects.get())
    camera.delete()
    assert fall.id in alarms()


def test_both_notes_are_kept_when_two_resolve_at_once(supervisor, admin_client, incident):
    for client, note in ((supervisor, "Sent <b>home</b>"), (admin_client, "Has one now")):
        fields = {"action": "resolve", "incident": incident.pk, "note": note}
        page = client.post("/incidents/handle/", fields, follow=True)
    assert "Sent &lt;b&gt;home" in page.text
    assert "Has one now" in page.text
    assert Incident.objects.get().resolved_by == "supervisor"
