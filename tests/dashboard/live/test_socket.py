import asyncio
import json
from contextlib import asynccontextmanager
from uuid import uuid7

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.db import database_sync_to_async

from dashboard.accounts.models import Membership, User
from dashboard.audit.models import Entry
from dashboard.cameras import leases
from dashboard.cameras.models import Camera
from dashboard.cameras.types import WorkerInfo
from dashboard.incidents.models import Incident
from dashboard.incidents.store import store
from dashboard.live import consumers, push, state
from detector.vocabulary import Item, Kind
from sitesafety.asgi import application
from tests.support.records import add_camera, finding

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def cookie(supervisor, settings):
    return f"{settings.SESSION_COOKIE_NAME}={supervisor.session.session_key}"


@asynccontextmanager
async def socket(cookie, origin="http://site:8000", path="/ws/live/"):
    push.use_loop(asyncio.get_running_loop())
    headers = [(b"host", b"site:8000"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
    page = ApplicationCommunicator(
        application, {"type": "websocket", "path": path, "headers": headers}
    )
    await page.send_input({"type": "websocket.connect"})
    page.accepted = (await page.receive_output(20))["type"] == "websocket.accept"
    try:
        yield page
    finally:
        await page.send_input({"type": "websocket.disconnect", "code": 1000})
        await page.wait(20)
        push.use_loop(None)


async def next_json(page):
    return json.loads((await page.receive_output(20))["text"])


@pytest.mark.parametrize(
    "change",
    [
        {"cookie": ""},
        {"origin": "http://elsewhere"},
        {"origin": "http://site:9000"},
        {"origin": "null"},
        {"path": "/ws/"},
    ],
)
async def test_strangers_and_other_sites_are_refused(cookie, change):
    async with socket(**{"cookie": cookie} | change) as page:
        assert not page.accepted


async def test_an_incident_is_pushed_without_waiting_for_the_next_state(
    cookie, camera, monkeypatch
):
    monkeypatch.setattr(consumers, "SYNC_EVERY_S", 3600)
    async with socket(cookie) as page:
        assert [tile["state"] for tile in (await next_json(page))["cameras"]] == ["unwatched"]
        await database_sync_to_async(store)(record := finding(camera))
        message = await next_json(page)
    assert (message["type"], message["card"]["id"]) == ("incident", str(record.id))


async def test_a_change_that_was_never_pushed_arrives_with_the_next_state(cookie, incident):
    async with socket(cookie) as page:
        assert len((await next_json(page))["incidents"]["cards"]) == 1
        await Incident.objects.aupdate(status="resolved")
        assert await next_json(page) == {"type": "state", "incidents": {"cards": [], "unlisted": 0}}


async def test_pictures_are_asked_for_and_dropped_while_the_page_is_behind(
    cookie, camera, monkeypatch
):
    monkeypatch.setattr(consumers, "SYNC_EVERY_S", 3600)
    async with socket(cookie) as page:
        await next_json(page)
        assert (await Camera.objects.aget()).watched_until
        for jpeg in (b"first", b"dropped"):
            push.picture(camera.pk, jpeg)
        assert (await page.receive_output(20))["bytes"] == camera.pk.to_bytes(4) + b"first"
        assert await page.receive_nothing(0.3)
        await page.send_input({"type": "websocket.receive", "text": str(camera.pk)})
        assert await page.receive_nothing(0.3)
        push.picture(camera.pk, b"newest")
        assert (await page.receive_output(20))["bytes"].endswith(b"newest")


async def test_disabling_a_user_closes_their_socket(cookie):
    async with socket(cookie) as page:
        await next_json(page)
        await User.objects.aupdate(is_active=False)
        assert await page.receive_output(20) == {
            "type": "websocket.close",
            "code": consumers.LOGGED_OUT,
        }


def test_no_flood_of_violations_pushes_a_fall_off_the_page(admin_user, camera):
    store(fall := finding(camera, kind=Kind.FALL))
    for _ in range(state.MOST_CARDS + 3):
        store(finding(camera, snapshot=b""))
    incidents = state.everything(admin_user)["incidents"]
    assert (incidents["cards"][0]["id"], incidents["unlisted"]) == (str(fall.id), 3)


def test_doubtful_incidents_push_no_alarm_off_the_page(admin_user, camera):
    store(alarm := finding(camera))
    for _ in range(state.MOST_CARDS + 3):
        store(finding(camera, kind=Kind.NO_GLOVES, low_confidence=True, snapshot=b""))
    assert state.everything(admin_user)["incidents"]["cards"][0]["id"] == str(alarm.id)


def test_a_low_confidence_check_is_shown_as_such(admin_user, admin_client, camera):
    leases.tick(WorkerInfo(uuid7(), "host", "CPU", (Item.WORK_CLOTHES,)), {})
    (tile,) = state.everything(admin_user)["cameras"]
    assert tile["watches"] == "Falls, helmet, work clothes (low confidence)"
    assert "Work clothes (low confidence)" in admin_client.get("/cameras/add/").text


async def test_neither_a_trial_nor_another_site_reaches_the_page(
    cookie, camera, other_site, monkeypatch
):
    monkeypatch.setattr(consumers, "SYNC_EVERY_S", 3600)
    far = await database_sync_to_async(add_camera)("Far", other_site)
    async with socket(cookie) as page:
        assert [tile["name"] for tile in (await next_json(page))["cameras"]] == ["Gate"]
        push.picture(far.pk, b"not theirs")
        for record in (finding(far), finding(camera, origin="trial"), theirs := finding(camera)):
            await database_sync_to_async(store)(record)
        assert (await next_json(page))["card"]["id"] == str(theirs.id)
    assert await Entry.objects.values_list("site_name", "action").aget() == ("North", "watched")


async def test_losing_a_role_takes_its_cameras_off_the_page(cookie, camera):
    async with socket(cookie) as page:
        await next_json(page)
        await Membership.objects.all().adelete()
        assert (await next_json(page))["cameras"] == []
        assert await page.receive_nothing(0.1)
        push.picture(camera.pk, b"no longer theirs")
        assert "bytes" not in await page.receive_output(20)
