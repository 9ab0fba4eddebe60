import re

import pytest
from django.core.management import call_command
from django.urls import URLResolver, get_resolver

from dashboard.accounts.models import SetupLink, User

ADMIN = {
    "username": "chief",
    "password1": "scaffold-lantern-42",
    "password2": "scaffold-lantern-42",
}


def routes(patterns, prefix="/"):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


@pytest.fixture
def urls(incident):
    filled = (
        route.replace("<int:pk>", str(incident.camera_id)).replace("<uuid:pk>", str(incident.pk))
        for route in routes(get_resolver().url_patterns)
    )
    return [url for url in filled if not url.startswith(("/login/", "/setup/", "/logout/"))]


def test_every_url_sends_a_stranger_to_the_login_form(client, urls, incident):
    assert len(urls) >= 10
    for url in urls:
        for response in (client.get(url), client.post(url)):
            assert (response.status_code, response.url) == (302, f"/login/?next={url}")
    assert client.get(f"/media/{incident.snapshot.name}").status_code == 404


def test_the_root_reaches_the_login_form_also_before_there_is_an_admin(client, db):
    link = SetupLink.issue()
    page = client.get("/", follow=True).text
    assert 'name="password"' in page
    assert link.split("/")[2] not in page


def test_only_admins_reach_the_cameras(supervisor, urls):
    refused = {url for url in urls if supervisor.get(url).status_code == 403}
    assert refused == {url for url in urls if url.startswith("/cameras/")}


def test_no_page_loads_anything_from_elsewhere_or_shows_a_password(admin_client, urls):
    for url in urls:
        response = admin_client.get(url)
        assert response.status_code in (200, 405)
        assert "default-src 'self'" in response["Content-Security-Policy"]
        assert not re.search(rb'(src|href)="(https?:)?//|canary', response.content)


def test_the_setup_link_creates_one_admin_and_logs_them_in(client, db):
    assert not User.objects.exists()
    link = SetupLink.issue()
    assert client.post(link, ADMIN, follow=True).redirect_chain == [("/", 302)]
    assert client.post(link, ADMIN | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("chief", True)]
    assert SetupLink.issue() is None


def test_a_weak_password_does_not_spend_the_link(client, db):
    link = SetupLink.issue()
    assert (
        "too common"
        in client.post(link, ADMIN | {"password1": "password", "password2": "password"}).text
    )
    assert client.post(link, ADMIN).status_code == 302


def test_a_guessed_or_replaced_link_creates_nobody(client, db):
    replaced = SetupLink.issue()
    SetupLink.issue()
    assert [client.post(link, ADMIN).status_code for link in (replaced, "/setup/guess/")] == [
        404,
        404,
    ]
    assert not User.objects.exists()


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
