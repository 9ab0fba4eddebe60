from contextlib import closing
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.accounts.models import Role
from dashboard.notifications.courier import Courier
from detector.vocabulary import Kind
from tests.support import browser
from tests.support.processes import wait_for
from tests.support.receivers import MailServer, Webhook
from tests.support.room import open_wall

pytestmark = pytest.mark.slow


def test_an_admin_sets_up_contacts_who_then_hear_of_a_fall_with_every_browser_closed(room, gate):
    room.callback(Courier().stop)
    mail, hook = room.enter_context(MailServer(failures=1)), room.enter_context(Webhook())
    wall = room.wall_of("ben")
    expect(wall.locator("#concerns")).to_contain_text("Nobody to tell of a fall")
    with closing(open_wall(room.page_of("anna", Role.ADMIN))) as admin:
        browser.add_contact(admin, "Foreman", mail.url, also=["Attach the snapshot"])
        browser.add_contact(admin, "Second", hook.url, ["nobody acknowledges"], ["people down"])
        for outcome in ("did not reach Foreman", "was sent to Foreman"):
            admin.get_by_role("button", name="Test Foreman").click()
            expect(admin.get_by_role("status")).to_contain_text(outcome)
    expect(wall.locator("#all-well")).to_be_visible()

    mail.failures = hook.failures = 1000
    room.raise_(gate, Kind.FALL, raised_at=(raised_at := timezone.now() - timedelta(seconds=57)))
    expect(wall.locator("#concerns")).to_contain_text("Notifications are failing")
    wall.close()
    mail.failures, hook.failures = 0, 1
    wait_for(lambda: hook.paths)
    assert timezone.now() - raised_at >= timedelta(seconds=60)
    wait_for(lambda: hook.received and mail.received[1:])
    assert hook.titles == ["Fall not acknowledged · North"]
    assert [letter["Subject"] for letter in mail.received] == ["Test · North", "Fall · North"]
    assert f"{room.url}/incidents/" in hook.received[0]["message"]
