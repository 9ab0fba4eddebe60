import re
from datetime import timedelta
from uuid import uuid7

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from dashboard.accounts.models import Role, User
from dashboard.api.models import Token
from dashboard.api.root import api
from dashboard.audit.models import Entry
from dashboard.cameras.models import Camera
from dashboard.incidents.store import store_clip
from dashboard.incidents.types import ClipRecord
from dashboard.reports.days import Days
from dashboard.reports.report import Report
from tests.support.figures import observed, raised
from tests.support.records import add_camera, member

TRIANGLE = [[0.1, 0.1], [0.9, 0.1], [0.5, 0.9]]
NEEDS = {
    Role.SUPERVISOR: "list_sites list_cameras get_camera list_incidents get_incident get_snapshot "
    "get_clip acknowledge resolve analyse_image",
    Role.MANAGER: "list_zones get_zone review get_statistics",
    Role.ADMIN: "add_camera change_camera add_zone change_zone delete_zone delete_camera",
}
ROLE_FOR = {name: role for role, names in NEEDS.items() for name in names.split()}


def caller(user, role=Role.ADMIN, may_write=True, **limits):
    secret = Token(user=user, name="Test", role=role, may_write=may_write, **limits).issue()
    client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})

    def call(method, path, body=None):
        kind = (
            {} if path == "/analysis" or method == "get" else {"content_type": "application/json"}
        )
        return getattr(client, method)(f"/api/v1{path}", body, **kind)

    return call


@pytest.fixture
def call(site):
    return caller(member("admin", site, Role.ADMIN))


@pytest.fixture
def operations(site, camera, zone, incident):
    """Every one in the schema, in the order of NEEDS, with arguments that name this site's rows."""
    store_clip(ClipRecord(uuid7(), (incident.pk,), incident.raised_at, b"a clip"))
    rows = {"cameras": camera, "zones": zone, "incidents": incident}
    bodies = {
        "add_camera": {"site": site.pk, "name": "New", "address": "rtsp://new.invalid/a"},
        "add_zone": {"camera": camera.pk, "name": "New", "outline": TRIANGLE, "kind": "keep_out"},
        "review": {"review": "false"},
        "get_statistics": {"site": site.pk},
        "analyse_image": {"image": SimpleUploadedFile("a.jpg", b"a photo")},
    }
    found = {}
    for path, methods in api.get_openapi_schema(path_prefix="")["paths"].items():
        for method, about in methods.items():
            name = about["summary"].lower().replace(" ", "_")
            filled = path.format(id=rows.get(path.split("/")[1], site).pk)
            found[name] = (
                method,
                filled,
                bodies.get(name, {"name": "Other"} if method == "patch" else None),
            )
    assert found.keys() == ROLE_FOR.keys()
    return {name: found[name] for name in ROLE_FOR}


def test_nothing_answers_a_session_a_revoked_token_or_a_disabled_user(
    admin_client, site, operations
):
    revoked, disabled = (caller(member(name, site, Role.ADMIN)) for name in ("revoked", "disabled"))
    admin_client.post(f"/tokens/{Token.objects.get(user__username='revoked').pk}/revoke/")
    User.objects.filter(username="disabled").update(is_active=False)
    for method, path, body in operations.values():
        with_session = getattr(admin_client, method)(f"/api/v1{path}")
        answers = with_session, revoked(method, path, body), disabled(method, path, body)
        assert [answer.status_code for answer in answers] == [401] * 3, path


@pytest.mark.parametrize("limited", ["user", "token"])
@pytest.mark.parametrize("role", [*Role])
def test_a_token_does_what_both_it_and_its_user_may(site, admin_user, operations, role, limited):
    call = caller(member("teammate", site, role)) if limited == "user" else caller(admin_user, role)
    for name, operation in operations.items():
        allowed = {503} if name == "analyse_image" else {200, 201, 204}
        assert call(*operation).status_code in (allowed if role >= ROLE_FOR[name] else {403}), name


@pytest.mark.parametrize("limited", ["user", "token"])
def test_a_token_for_another_site_gets_nothing_of_this_one(
    other_site, admin_user, operations, limited
):
    outsider = member("outsider", other_site, Role.ADMIN)
    call = caller(outsider) if limited == "user" else caller(admin_user, site=other_site)
    for name, operation in operations.items():
        answer = call(*operation)
        assert answer.status_code in (404, 422, 503) or name.startswith("list"), name
        assert not re.search(b"North|Gate|Scaffold|a picture|a clip", answer.content), name


def test_a_reading_token_changes_nothing(admin_user, operations):
    call = caller(admin_user, may_write=False)
    refused = {
        name for name, operation in operations.items() if call(*operation).status_code == 403
    }
    assert refused == {name for name, (method, *_) in operations.items() if method != "get"} - {
        "analyse_image"
    }


def test_a_secret_is_shown_once_and_stored_nowhere(supervisor, site, admin_user):
    assert "errorlist" in supervisor.post("/tokens/", {"name": "Mine", "role": Role.ADMIN}).text
    page = supervisor.post("/tokens/", {"name": "Mine", "role": Role.SUPERVISOR}).text
    secret = re.search(r"sst_[\w-]{43}", page)[0]
    assert Token.presented(secret).user.username == "supervisor"
    kept = (
        supervisor.get("/tokens/").text,
        list(Token.objects.values()),
        list(Entry.objects.values()),
    )
    assert secret[4:] not in str(kept)
    caller(admin_user)
    assert supervisor.post(f"/tokens/{admin_user.tokens.get().pk}/revoke/").status_code == 404


def test_cursor_pages_give_each_incident_once_while_more_arrive(call, camera):
    at = timezone.now() - timedelta(hours=1)
    wanted, seen, query = {str(raised(camera, at).pk) for _ in range(6)}, [], {"limit": 2}
    for _ in range(3):
        page = call("get", "/incidents", query).json()
        seen += [item["id"] for item in page["items"]]
        query["cursor"] = page["next_cursor"]
        raised(camera, timezone.now())
    assert (sorted(seen), query["cursor"]) == (sorted(wanted), None)


def test_an_incident_is_acknowledged_reviewed_and_undone(call, incident):
    path = f"/incidents/{incident.pk}"
    assert call("post", f"{path}/acknowledge").json()["acknowledged_by"] == "admin"
    reviews = ("exempt", "exempt", "false", "unreviewed")
    answers = [call("post", f"{path}/review", {"review": review}) for review in reviews]
    assert [answer.status_code for answer in answers] == [200, 200, 409, 200]
    assert (last := answers[-1].json())["status"] == "acknowledged"
    assert call("get", last["snapshot_url"].removeprefix("/api/v1")).content.startswith(b"\xff\xd8")


def test_a_change_keeps_the_rest_and_the_password_never_comes_back(call, site):
    new = {
        "site": site.pk,
        "name": "Gate",
        "address": "rtsp://u:canary@gate.invalid/Streaming/Channels/101",
    }
    made = call("post", "/cameras", new)
    source = Camera.objects.get().source
    changed = call("patch", f"/cameras/{made.json()['id']}", {"required_gear": [], "name": "Yard"})
    assert {"name": "Yard", "required_gear": [], "enabled": True}.items() <= changed.json().items()
    assert made.json()["required_gear"] == ["helmet", "work_clothes"]
    assert (Camera.objects.get().source, source.password) == (source, "canary")
    refused = call("post", "/cameras", new | {"name": None})
    assert "canary" not in made.text + changed.text + refused.text + str(Entry.objects.values())


def test_a_zone_keeps_its_schedule_until_it_is_given_another(call, site, camera):
    shift = site.shifts.create(name="Day", days=[0], start="06:00", end="14:00")
    night = {"days": [4, 5], "start": "22:00:00", "end": "06:00:00"}
    new = {"camera": camera.pk, "name": "Deck", "outline": TRIANGLE, "required_gear": ["belt"]}
    made = call("post", "/zones", new | {"periods": [night], "shifts": [shift.pk]}).json()
    path = f"/zones/{made['id']}"
    assert (made["periods"], made["shifts"], made["outline"]) == ([night], [shift.pk], TRIANGLE)
    assert call("patch", path, {"name": "Roof"}).json() == made | {"name": "Roof", "version": 2}
    assert call("patch", path, {"periods": []}).json()["periods"] == []


@pytest.mark.parametrize(
    ("method", "path", "body", "field"),
    [
        ("get", "/incidents", {"cursor": "nonsense"}, "cursor"),
        ("get", "/incidents", {"limit": 501}, "limit"),
        ("get", "/incidents", {"site": 10**30}, "site"),
        ("get", "/incidents", {"last_day": "9999-12-31"}, "last_day"),
        ("patch", "/cameras/{camera}", {"enabld": False}, "enabld"),
        ("patch", "/cameras/{camera}", {"address": "file:///etc/passwd"}, "address"),
        ("patch", "/cameras/{camera}", {"name": "a\0"}, "name"),
        ("patch", "/zones/{zone}", {"outline": [[0, 0], [2, 0], [1, 1]]}, "outline"),
        (
            "patch",
            "/zones/{zone}",
            {"periods": [{"days": [9], "start": "01:00", "end": "02:00"}]},
            "periods",
        ),
    ],
)
def test_bad_input_names_its_field(call, camera, zone, method, path, body, field):
    answer = call(method, path.format(camera=camera.pk, zone=zone.pk), body)
    assert (answer.status_code, list(answer.json()["fields"])) == (422, [field])
    assert answer.json()["detail"].startswith(field)


def test_statistics_are_the_reports(call, site, camera):
    add_camera("Pit", site)
    observed(camera, now := timezone.now(), "Deck", person=2, helmet_worn=1.5, helmet_missing=0.5)
    raised(camera, now, review="confirmed", zone="Deck")
    found = call("get", "/statistics", {"site": site.pk}).json()
    figures = Report(site, Days.ending(site.today, 7)).overall
    assert (figures.compliance, figures.confirmed_rate) == (75, 0.5)
    assert found["overall"] == {name: getattr(figures, name) for name in found["overall"]}
    assert (found["by_zone"][0]["zone"], found["by_zone"][0]["figures"]) == (
        "Deck",
        found["overall"],
    )
    assert [len(day) for day in found["by_hour"]] == [24] * 7
