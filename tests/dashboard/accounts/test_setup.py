from django.core.management import call_command

from dashboard.accounts.models import SetupLink, User

ADMIN = {
    "username": "chief",
    "password1": "scaffold-lantern-42",
    "password2": "scaffold-lantern-42",
}


def test_the_root_reaches_the_login_form_also_before_there_is_an_admin(client, db):
    link = SetupLink.issue()
    page = client.get("/", follow=True).text
    assert 'name="password"' in page
    assert link.split("/")[2] not in page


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
