import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.cameras.models import Camera, Worker
from tests.support.browser import PHONE, tile
from tests.support.processes import wait_for

pytestmark = pytest.mark.slow


def watched():
    cameras = Camera.objects.filter(watched_until__gt=timezone.now())
    return dict(cameras.values_list("name", "watched_px"))


def test_a_tile_shows_its_zones_and_its_age_and_a_stopped_picture_never_looks_live(room, gate):
    gate.zones.create(name="Pit", kind="keep_out", outline=[[0, 0], [0.5, 0], [0.5, 1]])
    stop, wall = room.film(), room.wall_of("anna")
    shown = tile(wall, "Gate")
    expect(shown.locator(".veil")).to_be_hidden()
    expect(shown.locator(".age")).to_have_text("0 s old")
    expect(shown.locator("polygon")).to_have_attribute("points", re.compile("^0,0 640,0 640,"))
    expect(shown.locator("text")).to_have_text("Pit")
    stop.set()
    expect(shown.locator(".age")).to_have_text(re.compile(r"^([5-9]|\d\d) s old"))
    expect(shown.locator(".veil")).to_be_visible()
    expect(shown.locator(".state")).not_to_have_text("Live")


def test_64_cameras_fit_a_wall_screen_and_one_can_be_enlarged_by_keyboard(room):
    for number in range(64):
        room.camera(f"Camera {number:02}")
    room.film()
    wall = room.wall_of("anna", viewport={"width": 1920, "height": 1080})
    expect(wall.locator(".tile[data-state=live]")).to_have_count(64)
    expect(tile(wall, "Camera 63")).to_be_in_viewport(ratio=0.99)
    assert set(watched().values()) == {384}
    wall.get_by_role("button", name="Camera 40").press("Enter")
    expect(tile(wall, "Camera 40").locator("canvas")).to_have_attribute("width", "1280")
    assert tile(wall, "Camera 40").bounding_box()["width"] > 1400
    wall.keyboard.press("Escape")
    expect(wall.locator(".enlarged")).to_have_count(0)


def test_pictures_are_asked_for_only_while_they_can_be_seen(room):
    for number in range(40):
        room.camera(f"Camera {number:02}")
    wall = room.wall_of("anna", viewport=PHONE)
    wait_for(lambda: "Camera 00" in watched())
    assert "Camera 39" not in watched()
    tile(wall, "Camera 39").scroll_into_view_if_needed()
    wait_for(lambda: "Camera 39" in watched())
    wall.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    wait_for(lambda: watched() == {})


def test_a_worker_that_rations_gear_says_so(room, gate):
    wall = room.wall_of("anna")
    Worker.objects.update(is_strained=True)
    expect(wall.locator("#concerns")).to_contain_text("Gear is checked less often rack-1")
