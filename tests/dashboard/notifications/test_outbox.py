"""Who is told what and when, with time moved by hand and nothing sent."""

from dataclasses import replace
from datetime import time, timedelta
from time import monotonic
from uuid import uuid7

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from dashboard.cameras import leases
from dashboard.cameras.models import Camera, Worker
from dashboard.cameras.types import Health, WorkerInfo
from dashboard.incidents import handling, mutes
from dashboard.incidents.models import Incident, Review
from dashboard.incidents.store import store
from dashboard.live import state
from dashboard.notifications import messages, outbox, sentry
from dashboard.notifications.models import TOPICS, Notification, Outage
from detector.sources import Problem
from detector.vocabulary import Kind
from tests.support.records import add_camera, add_contact, finding

ALL_BUT_UNANSWERED = sorted(TOPICS.keys() - {"unanswered"})


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on, and gives each contact's name with what is then sent to it."""
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)

    def move(seconds=0, error=""):
        nonlocal now
        now += timedelta(seconds=seconds)
        sent = []
        while rows := outbox.claim(()):
            sent.append((rows[0].contact.name, messages.compose(rows)))
            outbox.settle(rows, error)
        move.messages = [message for _, message in sent]
        return [(name, message.title.removesuffix(" · North")) for name, message in sent]

    return move


@pytest.fixture
def foreman(site):
    return add_contact(site, "Foreman", topics=ALL_BUT_UNANSWERED)


def test_the_row_is_written_with_the_incident_or_not_at_all(foreman, camera):
    with transaction.atomic():
        store(finding(camera, kind=Kind.FALL))
        assert Notification.objects.count() == 1
        transaction.set_rollback(True)
    assert not Notification.objects.exists()


def test_each_fall_goes_out_alone_at_once_and_once(foreman, camera, later):
    falls = [finding(camera, kind=kind) for kind in (Kind.FALL, Kind.FALL, Kind.PERSON_DOWN)]
    for record in falls * 2:
        store(record)
    assert later() == [("Foreman", "Fall"), ("Foreman", "Fall"), ("Foreman", "Person down")]
    when = f"{falls[0].raised_at.astimezone(camera.site.zone):%Y-%m-%d %H:%M:%S %Z}"
    assert later.messages[0].body == f"Fall: Gate, {when}\nhttp://site/incidents/{falls[0].id}/"
    store(replace(falls[0], escalated_at=timezone.now()))
    assert later() == [("Foreman", "Fall, stayed down")]
    assert later(3600) == []


@pytest.mark.parametrize(
    "change", [{"origin": "demo"}, {"origin": "trial"}, {"low_confidence": True}]
)
def test_only_live_alarms_notify(foreman, camera, later, change):
    store(finding(camera, kind=Kind.FALL, **change))
    store(finding(camera, **change))
    assert later(3600) == []


def test_contacts_are_chosen_by_site_kind_and_schedule(site, other_site, camera, later):
    add_contact(other_site, "Elsewhere")
    add_contact(site, "Off", enabled=False)
    add_contact(site, "Belts", topics=["no_belt"])
    today = timezone.now().astimezone(site.zone).weekday()
    for name, day in (("Today", today), ("Another day", (today + 3) % 7)):
        shift = site.shifts.create(name=name, days=[day], start=time(0), end=time(0))
        add_contact(site, name).shifts.add(shift)
    for kind in (Kind.FALL, Kind.NO_BELT, Kind.NO_HELMET):
        store(finding(camera, kind=kind))
    assert later(30) == [("Today", "Fall"), ("Belts", "No belt")]


def test_gear_is_gathered_and_then_sent_at_most_every_five_minutes(foreman, camera, later):
    for kind in [Kind.NO_GLOVES] * 30 + [Kind.NO_HELMET]:
        store(finding(camera, kind=kind))
    assert later(29) == []
    assert later(1) == [("Foreman", "Missing gear × 31")]
    gloves, helmet, link = later.messages[0].body.splitlines()
    assert (gloves.split(",")[0], helmet.split(",")[0]) == (
        "No gloves × 30: Gate",
        "No helmet: Gate",
    )
    assert link == f"http://site/incidents/?site={camera.site_id}"
    store(finding(camera))
    store(finding(camera, kind=Kind.FALL))
    assert later(299) == [("Foreman", "Fall")]
    assert later(1) == [("Foreman", "No helmet")]


def test_nobody_is_accused_of_what_was_found_false_or_muted_meanwhile(foreman, camera, later):
    for kind in (Kind.NO_BELT, Kind.NO_HELMET):
        store(finding(camera, kind=kind))
    handling.review(Incident.objects.get(kind=Kind.NO_BELT), "anna", Review.FALSE)
    mutes.mute([Incident.objects.get(kind=Kind.NO_HELMET)], "anna", timedelta(minutes=15))
    assert later(60) + later(900) == []
    mutes.close_expired()
    assert later(30) == [("Foreman", "No helmet")]


@pytest.mark.parametrize("acknowledged", [False, True])
def test_a_fall_that_nobody_acknowledges_goes_to_the_second_contact(
    foreman, camera, later, acknowledged
):
    add_contact(camera.site, "Second", topics=["unanswered"])
    store(finding(camera, kind=Kind.FALL))
    assert later(59) == [("Foreman", "Fall")]
    if acknowledged:
        handling.acknowledge(Incident.objects.get(), "anna")
    assert later(1) == [("Second", "Fall not acknowledged")] * (not acknowledged)


def test_with_no_first_contact_on_duty_the_second_is_told_at_once(camera, later):
    add_contact(camera.site, "Second", topics=["unanswered"])
    store(finding(camera, kind=Kind.FALL))
    assert later() == [("Second", "Fall")]


def test_a_failure_is_shown_and_tried_again_for_as_long_as_it_takes(
    foreman, camera, later, admin_user, admin_client
):
    store(finding(camera, kind=Kind.FALL))
    assert [len(later(30, error="It broke")) for _ in range(40)] == [1] * 40
    assert state.sites(admin_user)[0]["unreached"] == 1
    assert "It broke (40 tries)" in admin_client.get("/deliveries/?failing").text
    assert "It broke" in admin_client.get("/contacts/").text
    assert later(30) == [("Foreman", "Fall")]
    assert state.sites(admin_user)[0]["unreached"] == 0


def test_a_failing_batch_takes_newcomers_along(foreman, camera, later):
    store(finding(camera))
    later(30, error="It broke")
    store(finding(camera))
    assert later(2) == [("Foreman", "Missing gear × 2")]


def test_what_a_dead_courier_had_claimed_is_sent_by_another(foreman, camera, later):
    store(finding(camera, kind=Kind.FALL))
    assert len(outbox.claim(())) == 1
    assert later(44) == []
    assert later(2) == [("Foreman", "Fall")]


def test_a_site_with_nobody_to_tell_of_a_fall_says_so(site, admin_user, admin_client):
    def warned():
        on_page = "Nobody is told of a fall" in admin_client.get("/contacts/").text
        return state.sites(admin_user)[0]["nobody_to_tell"], on_page

    add_contact(site, "Gear only", topics=["no_helmet"])
    off_duty = add_contact(site, "Off duty")
    day = (timezone.now().astimezone(site.zone).weekday() + 3) % 7
    off_duty.periods.create(days=[day], start=time(8), end=time(9))
    assert warned() == (True, True)
    off_duty.periods.all().delete()
    assert warned() == (False, False)


def watched(worker, problem=""):
    health = Health(float("-inf"), problem) if problem else Health(monotonic(), "")
    for _ in range(2):
        leases.tick(worker, dict.fromkeys(Camera.objects.values_list("pk", flat=True), health))
    if problem:
        Camera.objects.update(analysed_at=None)
    sentry.look()


def test_cameras_that_stay_blind_are_one_message_and_so_is_their_return(
    foreman, camera, other_site, later
):
    worker = WorkerInfo(uuid7(), "host", "CPU", ())
    add_camera("Yard", camera.site)
    add_camera("Far", other_site)
    add_camera("Demo", camera.site, is_demo=True)
    add_camera("Off", camera.site, enabled=False)
    watched(worker, Problem.NO_ANSWER)
    age_outages(59)
    watched(worker, Problem.NO_ANSWER)
    assert not Notification.objects.exists()
    age_outages(1)
    for expected in ([("Foreman", "Camera blind × 2")], []):
        watched(worker, Problem.NO_ANSWER)
        assert later(100) == expected
        assert all("the camera does not answer" in m.body for m in later.messages)
    watched(worker)
    assert later(10) == [("Foreman", "Working again × 2")]


def test_a_blind_spell_that_ends_before_it_is_told_of_is_not(foreman, camera, later):
    worker = WorkerInfo(uuid7(), "host", "CPU", ())
    watched(worker, Problem.NO_ANSWER)
    age_outages(60)
    watched(worker, Problem.NO_ANSWER)
    watched(worker)
    assert later(3600) == []


def test_a_dead_worker_is_told_of_until_its_host_has_another(foreman, later, admin_user):
    Worker.objects.create(id=uuid7(), host="rack-2", seen_at=timezone.now() - timedelta(minutes=1))
    sentry.look()
    age_outages(60)
    sentry.look()
    assert later() == [("Foreman", "Worker dead")]
    assert [w["host"] for w in state.everything(admin_user)["dead_workers"]] == ["rack-2"]
    leases.tick(WorkerInfo(uuid7(), "rack-2", "CPU", ()), {})
    sentry.look()
    assert later(10) == [("Foreman", "Working again")]
    assert state.everything(admin_user)["dead_workers"] == []


def age_outages(seconds):
    Outage.objects.update(since=F("since") - timedelta(seconds=seconds))
