from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F
from playwright.sync_api import expect

from dashboard.incidents import handling
from dashboard.incidents.models import Incident
from dashboard.live import hub
from dashboard.live.viewer import Viewer
from detector.vocabulary import Kind
from tests.support.browser import cards, tile
from tests.support.room import open_wall

pytestmark = pytest.mark.slow
HOUR_MS = 3600_000


def test_a_connection_that_goes_silent_shows_within_ten_seconds_and_then_catches_up(
    room, gate, monkeypatch
):
    gone = room.raise_(gate, Kind.NO_BELT)
    room.film()
    (wall := room.page_of("anna")).clock.install()
    open_wall(wall)
    expect(tile(wall, "Gate")).to_have_attribute("data-state", "live")
    with monkeypatch.context() as silence:
        for name in ("show_wall", "show_card", "show_picture"):
            silence.setattr(Viewer, name, lambda *_: None)
        handling.resolve(Incident.objects.get(pk=gone.id), "ben")
        room.raise_(gate, Kind.FALL)
        wall.wait_for_timeout(300)
        wall.clock.run_for(8000)
        assert wall.locator("#disconnected").is_visible()
        assert tile(wall, "Gate").locator(".veil").inner_text() == "No connection"
    expect(wall.locator(".card .kind")).to_have_text(["Fall"])
    expect(wall.locator("#disconnected")).to_be_hidden()


def test_being_logged_out_is_loud_and_takes_the_pictures_away(room, gate):
    room.raise_(gate, Kind.NO_BELT)
    wall = room.wall_of("anna")
    Session.objects.all().delete()
    expect(wall.get_by_role("alert")).to_contain_text("You are logged out")
    expect(wall.locator(".tile, .card")).to_have_count(0)


def footprint(devtools):
    devtools.send("HeapProfiler.collectGarbage")
    return {m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]}


def test_72_hours_need_no_reload_no_login_and_no_more_memory(room, gate, settings, monkeypatch):
    settings.SESSION_COOKIE_AGE = 3 * 3600
    monkeypatch.setattr(hub, "SYNC_AT_MOST_EVERY_S", 0.01)
    room.film()
    (wall := room.page_of("anna")).clock.install()
    open_wall(wall).evaluate("window.neverReloaded = true")
    wall.keyboard.press("Shift")
    (devtools := wall.context.new_cdp_session(wall)).send("Performance.enable")
    footprints = []
    for hour in range(72):
        Session.objects.update(expire_date=F("expire_date") - timedelta(hours=1))
        with wall.expect_response("**/keep-alive/"):
            wall.clock.fast_forward(HOUR_MS)
        wall.wait_for_timeout(50)
        wall.clock.fast_forward(1000)
        for kind in (*[Kind.NO_HELMET] * 3, Kind.FALL):
            room.raise_(gate, kind)
        expect(wall.locator(".card .kind")).to_have_text(["Fall", "No helmet × 3"])
        for incident in Incident.objects.unresolved():
            handling.resolve(incident, "ben")
        expect(wall.locator(".card")).to_have_count(0)
        if hour in (11, 71):
            footprints.append(footprint(devtools))
    early, late = footprints
    assert late["Nodes"] <= early["Nodes"] + 300  # a card has 40, and 120 have come and gone
    assert late["JSEventListeners"] <= early["JSEventListeners"] + 30
    assert late["JSHeapUsedSize"] <= early["JSHeapUsedSize"] + 2**20
    assert len(hub.hub.viewers) == 1

    room.raise_(gate, Kind.FALL)
    cards(wall, "fall").get_by_role("button", name="Acknowledge").click()
    expect(cards(wall, "fall")).to_contain_text("Acknowledged by anna")
    expect(tile(wall, "Gate")).to_have_attribute("data-state", "live")
    assert wall.evaluate("window.neverReloaded")
