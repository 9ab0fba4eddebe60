from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from dashboard.audit.models import Entry
from dashboard.cameras.models import Camera
from dashboard.incidents.models import Incident
from dashboard.incidents.store import store
from dashboard.retention.rounds import delete_what_is_due
from dashboard.sites.models import Shift, Site
from tests.support.records import add_camera, finding

FORM = {
    "name": "North",
    "time_zone": "Australia/Adelaide",
    "blur_faces": "on",
    "keep_pictures_days": 30,
    "keep_statistics_days": 365,
    "camera_networks": "10.20.3.4/16, fd00::/8",
    "shifts-TOTAL_FORMS": 1,
    "shifts-INITIAL_FORMS": 0,
    "shifts-0-name": "Night",
    "shifts-0-days": [0, 1, 2],
    "shifts-0-start": "22:00",
    "shifts-0-end": "06:00",
}


def test_a_site_has_a_time_zone_shifts_and_networks(admin_client):
    admin_client.post("/sites/add/", FORM)
    site = Site.objects.get()
    assert site.networks.allowed == ("10.20.0.0/16", "fd00::/8")
    assert "Shifts: Night (Mon to Wed 22:00-06:00)" in Entry.objects.get(site=site).details


@pytest.mark.parametrize(
    "change",
    [
        {"time_zone": "../etc"},
        {"camera_networks": "10.0.0"},
        {"shifts-0-days": []},
        {"keep_pictures_days": 0},
        {"keep_statistics_days": 29},
    ],
)
def test_a_bad_value_saves_nothing(admin_client, change):
    assert "errorlist" in admin_client.post("/sites/add/", FORM | change).text
    assert not Site.objects.exists()


def test_a_sites_admin_cannot_lift_its_networks(owner, site):
    Site.objects.update(camera_networks="10.9.0.0/16")
    owner.post(f"/sites/{site.pk}/", FORM)
    assert Site.objects.values_list("time_zone", "camera_networks").get() == (
        "Australia/Adelaide",
        "10.9.0.0/16",
    )


def test_a_shift_that_a_zone_uses_stays(owner, site, zone):
    owner.post(f"/sites/{site.pk}/", FORM)
    zone.shifts.add(shift := Shift.objects.get())
    removal = {"shifts-INITIAL_FORMS": 1, "shifts-0-id": shift.pk, "shifts-0-DELETE": "on"}
    assert "schedule of Scaffold" in owner.post(f"/sites/{site.pk}/", FORM | removal).text
    assert Shift.objects.exists()


def test_only_an_empty_site_can_be_removed_and_its_log_stays(admin_client, camera, other_site):
    for site in (camera.site, other_site):
        admin_client.post(f"/sites/{site.pk}/remove/")
    assert Site.objects.get() == camera.site
    assert Entry.objects.values_list("site_name", "action").get() == ("South", "removed")


def test_snapshots_go_when_their_own_sites_time_is_up(admin_client, camera, other_site):
    Site.objects.filter(pk=other_site.pk).update(keep_pictures_days=90)
    for where, days in ((camera, 31), (camera, 29), (add_camera("Far", other_site), 32)):
        store(finding(where, raised_at=timezone.now() - timedelta(days=days)))
    names = [incident.snapshot.name for incident in Incident.objects.all()]
    delete_what_is_due()
    assert [default_storage.exists(name) for name in names] == [True, False, True]
    assert (
        "was deleted" in admin_client.get(Incident.objects.get(snapshot="").get_absolute_url()).text
    )


def test_the_privacy_page_says_why_what_for_how_long_and_who_looked(
    admin_client, supervisor, incident, zone
):
    Camera.objects.update(purpose="Falls at the <gate>")
    for _ in range(3):
        supervisor.get(f"{incident.get_absolute_url()}snapshot.jpg")
    page = admin_client.get(f"/sites/{incident.site_id}/privacy/")
    for text in (
        "Falls at the &lt;gate&gt;",
        "Scaffold: requires belt",
        "30 days",
        "Faces are blurred",
    ):
        assert text in page.text
    assert [(look["username"], look["viewed"]) for look in page.context["looks"]] == [
        ("supervisor", 1)
    ]
    assert incident.get_absolute_url() in admin_client.get("/audit/?action=viewed").text


def test_sending_the_form_twice_does_no_harm(owner, site):
    for _ in range(2):
        owner.post(f"/sites/{site.pk}/", FORM)
    removal = {
        "shifts-INITIAL_FORMS": 1,
        "shifts-0-id": Shift.objects.get().pk,
        "shifts-0-DELETE": "on",
    }
    assert [owner.post(f"/sites/{site.pk}/", FORM | removal).status_code for _ in range(2)] == [
        302,
        302,
    ]
    assert (
        "removed meanwhile"
        in owner.post(f"/sites/{site.pk}/", FORM | removal | {"shifts-0-DELETE": ""}).text
    )


def test_names_that_differ_only_in_case_are_one(admin_client, site):
    assert "already exists" in admin_client.post("/sites/add/", FORM | {"name": "NORTH"}).text
