from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from dashboard.audit.models import Entry
from dashboard.cameras import surveys
from dashboard.cameras.types import Still
from dashboard.incidents.store import store
from dashboard.live import state
from dashboard.zones.models import Permit, Zone, plans_of
from detector.rules import Rules
from detector.vocabulary import Item
from tests.support.records import finding

INSIDE = (0.5, 0.3)
FORM = {
    "name": "Scaffold",
    "kind": "gear",
    "required_gear": "belt",
    "outline": "10,10 90,10 50,90",
    "periods-TOTAL_FORMS": 0,
    "periods-INITIAL_FORMS": 0,
}
MONDAY_NIGHT = {
    "periods-TOTAL_FORMS": 1,
    "periods-0-days": 0,
    "periods-0-start": "22:00",
    "periods-0-end": "06:00",
}


def add(client, camera, **change):
    return client.post(f"/cameras/{camera.pk}/zones/add/", FORM | change)


def in_force(camera, at=None):
    at = datetime.fromisoformat(at) if isinstance(at, str) else at or timezone.now()
    return plans_of([camera.pk])[camera.pk].apply(Rules((Item.HELMET,)), at)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outline": "10,10 90,10"}, "from 3 to 40"),
        ({"outline": "10,10 90,10 90,10"}, "from 3 to 40"),
        ({"outline": "10,10 50,50 90,90"}, "next to nothing"),
        ({"outline": "10,10 90,80 90,10 10,90"}, "crosses itself"),
        ({"outline": "10,10 190,10 50,90"}, "from 0 to 100"),
        ({"outline": "10,10 nan,10 50,90"}, "from 0 to 100"),
        ({"required_gear": []}, "must wear"),
    ],
)
def test_a_zone_that_could_not_work_is_refused(owner, camera, change, message):
    assert message in add(owner, camera, **change).text
    assert not Zone.objects.exists()


@pytest.mark.parametrize(
    ("at", "kinds"),
    [("2026-01-06T04:59Z", {"no_helmet", "no_belt"}), ("2026-01-06T05:00Z", {"no_helmet"})],
)
def test_a_schedule_goes_by_site_time(owner, camera, at, kinds):
    add(owner, camera, **MONDAY_NIGHT)
    assert in_force(camera, at).at(INSIDE).keys() == kinds


def test_a_zone_can_follow_a_shift_but_not_another_sites(owner, camera, other_site):
    own, foreign = (
        s.shifts.create(name="Day", days=[0], start="06:00", end="14:00")
        for s in (camera.site, other_site)
    )
    assert add(owner, camera, shifts=foreign.pk).status_code == 200
    add(owner, camera, shifts=own.pk)
    assert [len(in_force(camera, f"2026-01-05T{hour}:00Z").zones) for hour in (12, 13)] == [1, 0]


def test_a_mask_holds_always_and_withdraws_the_still_that_lacks_it(owner, camera):
    surveys.keep(still := Still(camera.pk, 0, b"a neighbour's window", 640, 360))
    assert owner.get(f"/cameras/{camera.pk}/still.jpg").status_code == 200
    add(owner, camera, kind="mask", is_trial="on", **MONDAY_NIGHT)
    surveys.keep(still)
    assert owner.get(f"/cameras/{camera.pk}/still.jpg").status_code == 404
    (mask,) = in_force(camera, "2026-01-07T12:00Z").zones
    assert (mask.kind, mask.raises, mask.is_trial) == ("mask", (), False)


@pytest.mark.parametrize(("kind", "left"), [("no_belt", "no_helmet"), ("no_helmet", "no_belt")])
def test_a_permit_lifts_one_rule_in_one_zone_and_ends_by_itself(owner, camera, zone, kind, left):
    until = (
        (timezone.now() + timedelta(days=1))
        .astimezone(camera.site.zone)
        .replace(hour=12, minute=0, second=0, microsecond=0)
    )
    owner.post(
        f"/zones/{zone.pk}/permit/",
        {"kind": kind, "until": f"{until:%Y-%m-%dT%H:%M}", "reason": "Lift"},
    )
    assert Permit.objects.values_list("until", "issued_by").get() == (until, "owner")
    rules = in_force(camera, until - timedelta(seconds=1))
    assert (list(rules.at(INSIDE)), list(rules.at((0.05, 0.9)))) == ([left], ["no_helmet"])
    assert len(in_force(camera, until).at(INSIDE)) == 2

    owner.post(f"/permits/{Permit.objects.get().pk}/end/")
    assert len(in_force(camera).at(INSIDE)) == 2
    assert [(entry.action, "Lift" in entry.details) for entry in Entry.objects.all()] == [
        ("removed", True),
        ("added", True),
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "fall"},
        {"reason": " "},
        {"until": "2020-01-01T00:00"},
        {"until": "2999-01-01T00:00"},
    ],
)
def test_a_permit_needs_a_reason_and_a_near_end_and_lifts_no_fall(owner, zone, change):
    form = {
        "kind": "no_belt",
        "until": f"{timezone.now() + timedelta(days=2):%Y-%m-%d}T12:00",
        "reason": "Lift",
    }
    assert list(owner.post(f"/zones/{zone.pk}/permit/", form | change).context["form"].errors) == [
        *change
    ]


def test_each_change_is_a_new_version(owner, camera):
    add(owner, camera)
    for change in ({}, {"is_trial": "on"}):
        owner.post(f"/zones/{Zone.objects.get().pk}/", FORM | change)
    assert in_force(camera).zones[0].version == 2
    assert Entry.objects.first().details == "Trial: no → yes"


def test_a_trial_is_recorded_and_alerts_nobody(admin_client, admin_user, camera):
    store(trial := finding(camera, origin="trial", rule={"zone": "Scaffold", "version": 3}))
    assert state.cards(admin_user) == ([], 0)
    assert str(trial.id) not in admin_client.get("/incidents/").text
    assert str(trial.id) in admin_client.get("/incidents/?origin=trial").text
    assert "version 3" in admin_client.get(f"/incidents/{trial.id}/").text


def test_sending_a_form_twice_makes_one_zone_and_one_permit(owner, camera):
    for _ in range(2):
        add(owner, camera)
        until = f"{timezone.now() + timedelta(days=2):%Y-%m-%d}T12:00"
        owner.post(
            f"/zones/{Zone.objects.get().pk}/permit/",
            {"kind": "no_belt", "until": until, "reason": "Lift"},
        )
    assert Permit.objects.running().count() == 1

    owner.post(
        f"/zones/{Zone.objects.get().pk}/",
        FORM | {"kind": "mask", "periods-TOTAL_FORMS": 1, "periods-0-days": 0},
    )
    assert (Zone.objects.get().kind, Permit.objects.running().count()) == ("mask", 0)
    assert Entry.objects.filter(action="removed").count() == 2
