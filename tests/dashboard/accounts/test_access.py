"""Every URL, as everyone. A new URL fails here until it is given a role."""

import re
from datetime import timedelta
from uuid import uuid7

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from dashboard.accounts.models import Role, User
from dashboard.cameras import probes, surveys
from dashboard.cameras.types import Still
from dashboard.incidents import mutes
from dashboard.incidents.models import Incident, Mute
from dashboard.incidents.store import store, store_clip
from dashboard.incidents.types import ClipRecord
from dashboard.live import state
from dashboard.weights.models import WeightSet
from dashboard.zones.models import Permit
from detector.vocabulary import Kind
from tests.support.processes import free_port
from tests.support.records import add_contact, downloaded, finding, member

SYSTEM_ADMIN = 4
OPEN = {
    "login",
    "logout",
    "setup",
    "set_language",
    "words",
    "healthz",
    "readyz",
    "metrics",
    "password_reset",
    "password_reset_done",
    "password_reset_confirm",
}
NEEDS = {
    Role.SUPERVISOR: "live incidents incident incident-snapshot incident-clip incident-handle "
    "mute-lift handover keep-alive password_change tokens",
    Role.MANAGER: "cameras camera-health camera-view camera-still zones permit-add permit-end sites "
    "privacy audit contacts deliveries review review-decide review-rules report report-file hotspots "
    "subscriptions subscription-send subscription-remove incident-export incident-hold incident-bundle "
    "uploads upload upload-picture upload-cancel review-training review-training-data",
    Role.ADMIN: "camera-add camera-edit camera-check camera-paths camera-remove camera-import "
    "camera-export camera-accept-view probe probe-still zone-add zone-edit zone-remove site-edit "
    "users user-add user-edit user-link contact-add contact-edit contact-test contact-remove",
    SYSTEM_ADMIN: "site-add site-remove storage token-revoke status "
    "models models-images models-score models-activate models-remove",
}
ROLE_FOR = {name: role for role, names in NEEDS.items() for name in names.split()}
SOME_CHANGE = {"action": "acknowledge", "version": 0, "review": "false"}
SECRETS = re.compile(rb"North|Gate|Scaffold|gate\.invalid|colleague|a picture|a clip|Foreman")


def routes(patterns, prefix="/"):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            if entry.namespace != "api":  # which has the same tests, for tokens
                yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        elif entry.name not in OPEN:
            yield prefix + str(entry.pattern), entry.name


@pytest.fixture
def urls(site, camera, zone, incident, admin_user):
    """For each: its path with this site's rows in it, the role that it needs, and whether it names a row."""
    contact = add_contact(site, "Foreman", f"json://127.0.0.1:{free_port()}/canary")
    surveys.keep(Still(camera.pk, 0, b"a picture", 640, 360))
    until = timezone.now() + timedelta(hours=1)
    store_clip(ClipRecord(uuid7(), (incident.pk,), until, b"a clip"))
    mutes.mute([incident], "someone", timedelta(hours=1))
    store(finding(camera, kind=Kind.FALL, snapshot=b""))
    rows = {
        "/contacts/": contact,
        "/subscriptions/": site.subscriptions.create(
            recipients=["Foreman@site.invalid"], next_day=site.today
        ),
        "/tokens/": admin_user.tokens.create(name="Foreman", site=site),
        "/uploads/": site.uploads.create(name="Gate.jpg", state="done", picture=b"a picture"),
        "/models/": WeightSet.objects.installed(),
        "/mutes/": Mute.objects.get(),
        "/cameras/tests/": probes.ask(camera, camera.source),
        "/cameras/": camera,
        "/incidents/": incident,
        "/sites/": site,
        "/users/": member("colleague", site, Role.SUPERVISOR),
        "/zones/": zone,
        "/permits/": Permit.objects.create(zone=zone, kind="no_belt", until=until, reason="Lift"),
    }
    return [
        (
            re.sub("<.*?>", str(rows.get(route.partition("<")[0], site).pk), route),
            ROLE_FOR[name],
            "<" in route or name in ("incident-handle", "review-decide"),
        )
        for route, name in routes(get_resolver().url_patterns)
    ]


def answers(client, url):
    fall = Incident.objects.get(kind=Kind.FALL)
    with transaction.atomic():
        responses = client.get(url), client.post(url, SOME_CHANGE | {"incident": fall.pk})
        for response in responses:
            response.body = (
                b"".join(downloaded(response)) if response.streaming else response.content
            )
        transaction.set_rollback(True)
    return responses


def test_a_stranger_is_sent_to_the_login_form(client, urls, incident):
    for url, _, _ in urls:
        for response in answers(client, url):
            assert (response.status_code, response.url) == (302, f"/login/?next={url}")
    assert client.get(f"/media/{incident.snapshot.name}").status_code == 404


def test_an_admin_of_another_site_gets_nothing_of_this_one(client, urls, other_site):
    client.force_login(outsider := member("outsider", other_site, Role.ADMIN))
    for url, _, names_a_row in urls:
        for response in answers(client, url):
            assert response.status_code in (403, 404, 405) or not names_a_row, url
            assert not SECRETS.search(response.body), url
    assert not SECRETS.search(str(state.everything(outsider)).encode())


@pytest.mark.parametrize("admin_elsewhere", [False, True])
@pytest.mark.parametrize("role", [*Role])
def test_a_teammate_gets_what_their_role_here_allows(
    client, urls, site, other_site, role, admin_elsewhere
):
    client.force_login(teammate := member("teammate", site, role))
    if admin_elsewhere:
        teammate.memberships.create(site=other_site, role=Role.ADMIN)
    for url, needed, names_a_row in urls:
        statuses = {response.status_code for response in answers(client, url)} - {405}
        if role >= needed:
            assert statuses <= {200, 204, 302}, url
        elif names_a_row or not admin_elsewhere:
            assert statuses <= {403, 404}, url
        else:
            assert b"gate.invalid" not in answers(client, url)[0].body, url


def test_no_page_loads_anything_from_elsewhere_or_shows_a_password(admin_client, urls):
    for url, _, _ in urls:
        for response in answers(admin_client, url):
            assert response.status_code in (200, 204, 302, 405), url
            policy = response["Content-Security-Policy"]
            assert "default-src 'self'" in policy
            assert "unsafe" not in policy
            assert not re.search(
                rb'(src|href)="(https?:)?//|canary| style=| on\w+="', response.body
            )


def test_someone_with_no_role_sees_nothing(urls):
    nothing = state.everything(User.objects.create_user("newcomer"))
    assert (nothing["cameras"], nothing["cards"]) == ([], [])
