"""Real Apprise, against servers on loopback."""

from base64 import b64decode

import pytest
from django.utils import timezone

from dashboard.audit.models import Entry
from dashboard.incidents.store import store
from dashboard.notifications import messages, outbox, services
from dashboard.notifications.courier import Courier
from dashboard.notifications.messages import Message
from dashboard.notifications.models import Contact, Notification
from detector.vocabulary import Kind
from sitesafety import environment
from tests.support.processes import free_port, wait_for
from tests.support.receivers import MailServer, Webhook
from tests.support.records import add_camera, add_contact, finding

NO_PERIODS = {"periods-TOTAL_FORMS": 0, "periods-INITIAL_FORMS": 0}
FIELDS = {"name": "Foreman", "topics": ["fall"], "language": "en", "enabled": "on"} | NO_PERIODS


@pytest.fixture
def couriers(transactional_db):
    running = [Courier(), Courier()]
    yield
    for courier in running:
        courier.stop()


def test_a_fall_reaches_a_mail_server_and_a_webhook_that_fail_at_first_once_each(couriers, site):
    camera = add_camera("<b>北门</b> & co", site)
    with MailServer(failures=1) as mail, Webhook(failures=1) as hook:
        add_contact(site, "Mail", mail.url, with_picture=True)
        add_contact(site, "Hook", hook.url)
        store(fall := finding(camera, kind=Kind.FALL))
        wait_for(lambda: not Notification.objects.waiting().exists())
    assert list(Notification.objects.values_list("attempts", "error")) == [(2, "")] * 2
    (letter,), (call,) = mail.received, hook.received
    assert letter["Subject"] == call["title"] == "Fall · North"
    assert f"http://site/incidents/{fall.id}/" in call["message"]
    assert camera.name in call["message"]
    assert camera.name in letter.get_body(["plain"]).get_content()
    assert letter.get_body(["html"]) is None
    assert [part.get_content() for part in letter.iter_attachments()] == [fall.snapshot]
    assert not call["attachments"]
    assert hook.paths == ["/hook/canary?key=canary%2B1"] * 2


def test_a_service_that_hangs_delays_no_other(couriers, camera):
    with Webhook() as stuck, Webhook() as sound:
        stuck.answering.clear()
        add_contact(camera.site, "A stuck one", stuck.url)
        add_contact(camera.site, "Sound", sound.url, with_picture=True)
        for _ in range(15):
            store(fall := finding(camera, kind=Kind.FALL))
        wait_for(lambda: len(sound.received) == 15)
        assert not Notification.objects.failing().exists()
        assert b64decode(sound.received[0]["attachments"][0]["base64"]) == fall.snapshot
        stuck.answering.set()
        wait_for(lambda: not Notification.objects.waiting().exists())


def test_a_redirect_is_not_followed():
    with Webhook() as first, Webhook() as second:
        first.moved_to = second.url
        url = first.url.replace("http", "json") + "&redirect=yes"
        assert services.send(url, Message("Fall", "Gate")) == f"{services.REFUSED}\nHTTP 307"
    assert second.paths == []


@pytest.mark.parametrize(
    ("url", "service"),
    [
        ("https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ", "Slack"),
        ("workflows://teams.invalid/3XXX5/iXXXU", "Power Automate / Workflows (for MSTeams)"),
        ("tgram://123456789:abcdefg_hijklmnop/100", "Telegram"),
        ("dingtalk://SEC123@abc123", "DingTalk"),
        ("wecombot://693a91f6-7xxx-4bc4-97a0", "WeCom Bot"),
        (f"twilio://AC{'a' * 32}:{'b' * 32}@15551230000/15551230001", "Twilio"),
        ("mailtos://site:p%40ss@mail.invalid?to=foreman@example.com", "E-Mail"),
        ("https://hooks.invalid/alarm", "JSON"),
    ],
)
def test_the_examples_are_understood_without_a_token_reaching_a_resolver(url, service, monkeypatch):
    asked = []
    monkeypatch.setattr(services.socket, "getaddrinfo", lambda host, _: asked.append(host) or [])
    assert str(services.service_at(url).service_name) == service
    assert all(host.endswith(".invalid") for host in asked)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("canary", services.NOT_AN_ADDRESS),
        ("tgram://canary", services.NOT_AN_ADDRESS),
        ("http://[canary", services.NOT_AN_ADDRESS),
        ("foreman@example.com", services.NO_MAIL_SERVER),
        ("http://169.254.1.1/canary", services.BARRED),
        ("json://[fe80::1]/canary", services.BARRED),
        ("mailto://127.0.0.1?smtp=169.254.1.1&from=a@example.com", services.BARRED),
    ],
)
def test_a_bad_address_is_refused_by_the_form_and_not_shown_again(owner, site, url, reason):
    page = owner.post(f"/sites/{site.pk}/contacts/add/", FIELDS | {"address": url})
    assert page.context["form"].errors["address"] == [reason]
    assert "canary" not in page.text


def test_an_address_may_name_no_local_file(tmp_path):
    (secret := tmp_path / "template.json").write_text("{}")
    assert not services.asset().path_filter.resolve(str(secret))


def test_a_bare_mail_address_goes_through_the_sites_mail_server(settings):
    with MailServer() as mail:
        settings.SMTP_URL = f"smtp://127.0.0.1:{mail.port}"
        settings.MAILERS = {"default": environment.mailer(settings.SMTP_URL)}
        settings.DEFAULT_FROM_EMAIL = "site@example.com"
        assert services.send("fore+man@example.com", Message("Fall", "Gate")) == ""
    assert mail.received[0]["To"] == "fore+man@example.com"


def test_the_address_is_kept_like_a_cameras_password(owner, site):
    url = f"json://canary:canary@127.0.0.1:{free_port()}/canary"
    owner.post(f"/sites/{site.pk}/contacts/add/", FIELDS | {"address": url})
    contact = Contact.objects.get()
    owner.post(f"/contacts/{contact.pk}/", FIELDS | {"name": "Renamed"})
    tested = owner.post(f"/contacts/{contact.pk}/test/", follow=True).text
    assert f"The test did not reach Renamed. {services.UNREACHED}" in tested
    assert Contact.objects.get().url == url
    pages = (
        owner.get(path).text for path in (f"/contacts/{contact.pk}/", "/audit/", "/deliveries/")
    )
    rows = [*Contact.objects.values(), *Entry.objects.values()]
    assert "canary" not in "".join([tested, *pages, str(rows)])


def test_an_address_under_another_key_fails_visibly(site, settings):
    contact = add_contact(site, "Foreman")
    settings.SECRET_KEY = "another"
    assert services.send(contact.url, Message("Fall", "Gate")) == services.LOST


def test_a_picture_that_is_refused_does_not_keep_the_word_of_a_fall_back(camera):
    add_contact(camera.site, "Hook", with_picture=True)
    store(finding(camera, kind=Kind.FALL))
    pictured = []
    for _ in range(3):
        Notification.objects.update(due_at=timezone.now())
        pictured.append(bool(messages.compose(rows := outbox.claim([])).jpeg))
        outbox.settle(rows, "HTTP 413")
    assert pictured == [True, True, False]
