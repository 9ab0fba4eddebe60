import re

import pytest
from django.core.cache import cache
from django.test import Client

from dashboard.accounts.models import Role, User
from dashboard.audit.models import Entry
from tests.support.records import member

PASSWORD = "scaffold-lantern-42"


def choose_password(link):
    browser = Client()
    form = browser.get(link, follow=True).redirect_chain
    new = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    return bool(form) and browser.post(form[-1][0], new).status_code == 302


def log_in(name, password=PASSWORD, ip="192.0.2.1"):
    return (
        Client(REMOTE_ADDR=ip).post("/login/", {"username": name, "password": password}).status_code
    )


def test_a_new_user_chooses_their_own_password_with_a_link_that_works_once(owner, site):
    form = {"username": "ana", "is_active": "on", f"site_{site.pk}": Role.MANAGER}
    link = owner.post("/users/add/", form).context["link"]
    assert (choose_password(link), choose_password(link), log_in("ana")) == (True, False, 302)
    assert "Role: Site manager" in Entry.objects.get(subject="User ana").details
    assert "already exists" in owner.post("/users/add/", form | {"username": "ANA"}).text


def test_a_sites_admin_cannot_grant_more_than_they_have(owner, site, other_site):
    form = {"username": "ana", "is_superuser": "on", f"site_{other_site.pk}": Role.ADMIN}
    assert "at least one site" in owner.post("/users/add/", form).text
    owner.post("/users/add/", form | {f"site_{site.pk}": Role.SUPERVISOR})
    ana = User.objects.get(username="ana")
    assert (ana.is_superuser, [m.site for m in ana.memberships.all()]) == (False, [site])


@pytest.mark.parametrize("is_superuser", [False, True])
def test_a_sites_admin_cannot_take_over_an_account_that_reaches_further(
    owner, site, other_site, is_superuser
):
    ana = member("ana", site, Role.SUPERVISOR)
    if is_superuser:
        User.objects.filter(pk=ana.pk).update(is_superuser=True)
    else:
        ana.memberships.create(site=other_site, role=Role.ADMIN)
    assert owner.post(f"/users/{ana.pk}/link/").status_code == 403
    owner.post(
        f"/users/{ana.pk}/", {"username": "x", "email": "x@example.com", f"site_{site.pk}": 2}
    )
    ana.refresh_from_db()
    assert (ana.username, ana.email, ana.is_active) == ("ana", "", True)
    assert ana.memberships.get(site=site).role == Role.MANAGER


def test_nobody_locks_themselves_out(admin_client, admin_user):
    admin_client.post(f"/users/{admin_user.pk}/", {"username": "admin"})
    assert User.objects.values_list("is_active", "is_superuser").get() == (True, True)


def test_a_disabled_user_is_logged_out(admin_client, supervisor, site):
    pk = User.objects.get(username="supervisor").pk
    admin_client.post(f"/users/{pk}/", {"username": "supervisor", f"site_{site.pk}": 1})
    assert supervisor.get("/").status_code == 302
    assert Entry.objects.get(site=site).details == "May log in: yes → no"


def test_five_wrong_passwords_block_that_name_from_that_address(db):
    for name in ("ana", "ben"):
        User.objects.create_user(name, password=PASSWORD)
    assert [log_in("ana", "guess") for _ in range(5)] == [200] * 4 + [429]
    assert (log_in("ana"), log_in("ben"), log_in("ana", ip="192.0.2.2")) == (429, 302, 302)


def test_a_reset_is_mailed_once_with_the_sites_own_address(client, db, settings, mailoutbox):
    cache.clear()
    User.objects.create_user("ana", "ana@example.com", "forgotten")
    client.post("/reset/", {"email": "ana@example.com"})
    assert "Ask an admin" in client.get("/reset/").text
    assert mailoutbox == []

    settings.SMTP_URL, settings.SITE_URL = "smtp://mail.invalid", "https://safety.example.com"
    for _ in range(3):
        client.post("/reset/", {"email": "ana@example.com"}, headers={"Host": "elsewhere.invalid"})
    (mail,) = mailoutbox
    assert choose_password(re.search(r"https://safety\.example\.com(/\S+)", mail.body)[1])
    assert log_in("ana") == 302
