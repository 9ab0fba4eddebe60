import asyncio
import json
from contextlib import asynccontextmanager
from uuid import uuid7

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.db import database_sync_to_async
from django.contrib.sessions.models import Session
from django.utils import timezone

from dashboard.accounts.models import Membership, User
from dashboard.audit.models import Entry
from dashboard.cameras import leases
from dashboard.cameras.models import Camera
from dashboard.cameras.types import WorkerInfo
from dashboard.incidents.models import Incident
from dashboard.incidents.store import store
from dashboard.live import hub, push, reading, state
from dashboard.live.viewer import Card, Viewer, Wall
from detector.vocabulary import Item, Kind
from sitesafety.asgi import application
from tests.support.processes import wait_for
from tests.support.records import add_camera, finding

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def cookie(supervisor, settings):
    return f"{settings.SESSION_COOKIE_NAME}={supervisor.session.session_key}"


@asynccontextmanager
async def socket(cookie, origin="http://site:8000", path="/ws/live/en/"):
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


async def say(page, **message):
    await page.send_input({"type": "websocket.receive", "text": json.dumps(message)})


async def watch(page, *wishes):
    await say(page, watch=wishes)
    await next_json(page)
    assert await page.receive_nothing(0.1)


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
    monkeypatch.setattr(hub, "SYNC_EVERY_S", 3600)
    async with socket(cookie) as page:
        assert [tile["state"] for tile in (await next_json(page))["cameras"]] == ["unwatched"]
        await database_sync_to_async(store)(record := finding(camera))
        message = await next_json(page)
    assert (list(message), list(message["cards"])) == (["cards"], [str(record.id)])


async def test_a_change_that_was_never_pushed_arrives_with_the_next_state(cookie, incident):
    async with socket(cookie) as page:
        assert len((await next_json(page))["cards"]) == 1
        await Incident.objects.aupdate(status="resolved")
        assert await next_json(page) == {"current": True, "cards": {str(incident.pk): None}}
        assert await next_json(page) == {"current": True, "cards": {}}


async def test_pictures_are_asked_for_and_dropped_while_the_page_is_behind(
    cookie, camera, monkeypatch
):
    monkeypatch.setattr(hub, "SYNC_EVERY_S", 3600)
    async with socket(cookie) as page:
        await next_json(page)
        assert (await Camera.objects.aget()).watched_until is None
        await watch(page, [camera.pk, 768])
        assert (await Camera.objects.aget()).watched_px == 768
        for jpeg in (b"first", b"dropped"):
            push.picture(camera.pk, jpeg, 0.25)
        header = camera.pk.to_bytes(4) + (250).to_bytes(4)
        assert (await page.receive_output(20))["bytes"] == header + b"first"
        assert await page.receive_nothing(0.3)
        await say(page, drawn=camera.pk)
        assert await page.receive_nothing(0.3)
        push.picture(camera.pk, b"newest", 0)
        assert (await page.receive_output(20))["bytes"].endswith(b"newest")


@pytest.mark.parametrize(
    "end",
    [
        lambda: User.objects.aupdate(is_active=False),
        lambda: User.objects.aupdate(password="another"),
        lambda: Session.objects.all().adelete(),
        lambda: Session.objects.aupdate(expire_date=timezone.now()),
    ],
    ids=["disabled", "new password", "logged out", "expired"],
)
async def test_the_end_of_a_login_closes_its_socket(cookie, end):
    async with socket(cookie) as page:
        await next_json(page)
        await end()
        assert await page.receive_output(20) == {
            "type": "websocket.close",
            "code": hub.LOGGED_OUT,
        }


def test_no_flood_of_violations_pushes_a_fall_off_the_page(admin_user, camera, monkeypatch):
    monkeypatch.setattr(state, "MOST_CARDS", 5)
    store(fall := finding(camera, kind=Kind.FALL))
    for _ in range(state.MOST_CARDS + 3):
        store(finding(camera, snapshot=b""))
    incidents = state.everything(admin_user)
    assert (incidents["cards"][0]["id"], incidents["unlisted"]) == (str(fall.id), 3)


def test_doubtful_incidents_push_no_alarm_off_the_page(admin_user, camera, monkeypatch):
    monkeypatch.setattr(state, "MOST_CARDS", 5)
    store(alarm := finding(camera))
    for _ in range(state.MOST_CARDS + 3):
        store(finding(camera, kind=Kind.NO_GLOVES, low_confidence=True, snapshot=b""))
    assert state.everything(admin_user)["cards"][0]["id"] == str(alarm.id)


def test_a_low_confidence_check_is_shown_as_such(admin_user, admin_client, camera):
    leases.tick(WorkerInfo(uuid7(), "host", "CPU", (Item.WORK_CLOTHES,)), {})
    (tile,) = state.everything(admin_user)["cameras"]
    assert tile["watches"] == "Falls, helmet, work clothes (low confidence)"
    assert "Work clothes (low confidence)" in admin_client.get("/cameras/add/").text


async def test_neither_a_trial_nor_another_site_reaches_the_page(
    cookie, camera, other_site, monkeypatch
):
    monkeypatch.setattr(hub, "SYNC_EVERY_S", 3600)
    far = await database_sync_to_async(add_camera)("Far", other_site)
    async with socket(cookie) as page:
        assert [tile["name"] for tile in (await next_json(page))["cameras"]] == ["Gate"]
        await watch(page, [far.pk, 768])
        push.picture(far.pk, b"not theirs", 0)
        for record in (finding(far), finding(camera, origin="trial"), theirs := finding(camera)):
            await database_sync_to_async(store)(record)
        assert list((await next_json(page))["cards"]) == [str(theirs.id)]
    assert not await Camera.objects.exclude(watched_until=None).aexists()
    assert await Entry.objects.values_list("site_name", "action").aget() == ("North", "watched")


async def test_losing_a_role_takes_its_cameras_off_the_page(cookie, camera):
    async with socket(cookie) as page:
        await next_json(page)
        await watch(page, [camera.pk, 768])
        await Membership.objects.all().adelete()
        assert (await next_json(page))["cameras"] == []
        assert await page.receive_nothing(0.1)
        push.picture(camera.pk, b"no longer theirs", 0)
        assert "bytes" not in await page.receive_output(20)


async def test_a_round_that_was_read_before_a_push_does_not_undo_it(cookie, camera, monkeypatch):
    monkeypatch.setattr(hub, "SYNC_EVERY_S", 3600)
    read = reading.walls_for

    def read_and_be_overtaken(viewers):
        walls = read(viewers)
        store(finding(camera))
        wait_for(lambda: hub.hub.pushed_meanwhile)
        return walls

    monkeypatch.setattr(reading, "walls_for", read_and_be_overtaken)
    async with socket(cookie) as page:
        assert [card["open"] for card in (await next_json(page))["cards"].values()] == [True]


async def test_the_largest_picture_that_anyone_wants_is_asked_for(cookie, camera):
    async with socket(cookie) as large, socket(cookie) as small:
        await say(large, watch=[[camera.pk, 1280]])
        await say(small, watch=[[camera.pk, 384]])
        for _ in range(2):
            await next_json(small)
        assert (await Camera.objects.aget()).watched_px == 1280


@pytest.mark.parametrize(
    "text", ["", "[", '{"watch": [1]}', '{"watch": [[[], 384]]}', '{"drawn": {}}']
)
async def test_nonsense_from_a_page_harms_no_page(cookie, camera, text):
    async with socket(cookie) as page:
        await page.send_input({"type": "websocket.receive", "text": text})
        assert (await next_json(page))["current"]


async def test_a_stalled_page_is_owed_only_the_latest_of_each_thing(admin_user):
    viewer = Viewer(admin_user, "", "en")
    viewer.wishes = {7: 384}
    viewer.show_wall(Wall(frozenset([1]), frozenset([7]), {}, {}))
    for number in range(1000):
        viewer.show_card(Card("a", 1, True, str(number)))
        viewer.show_picture(7, b"%d" % number)
    news = viewer.news()
    assert json.loads(await anext(news)) == {"current": True, "cards": {"a": 999}}
    assert (await anext(news), viewer.new_pictures) == (b"0", [])
