from dataclasses import replace
from datetime import timedelta
from uuid import uuid7

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.cameras.models import Worker
from dashboard.incidents import handling
from dashboard.incidents.models import Incident, Note
from dashboard.incidents.store import store
from detector.vocabulary import Kind
from tests.support.browser import PHONE, cards, tile
from tests.support.processes import wait_for

pytestmark = pytest.mark.slow


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def hears(page, *waves):
    wait_for(lambda: page.evaluate("heard") == list(waves))


def test_falls_come_first_and_thirty_without_gloves_are_one_card(room, gate):
    wall = room.wall_of("anna")
    room.raise_(gate, Kind.FALL)
    room.raise_(gate, Kind.FALL)
    room.raise_(gate, Kind.NO_BELT, low_confidence=True)
    for _ in range(30):
        room.raise_(gate, Kind.NO_GLOVES)
    expect(wall.locator(".card .kind")).to_have_text(["Fall", "Fall", "No gloves × 30", "No belt"])
    expect(tile(wall, "Gate").locator(".fall-flag")).to_be_visible()

    button(cards(wall, "no_gloves"), "Acknowledge").click()
    expect(cards(wall, "no_gloves")).to_contain_text("Acknowledged by anna")
    assert Incident.objects.filter(acknowledged_by="anna").count() == 30
    room.raise_(gate, Kind.NO_GLOVES)
    expect(cards(wall, "no_gloves")).to_contain_text("1 new; the others are with anna")


def test_the_page_says_when_sound_is_blocked_and_each_alarm_has_its_own(room, gate):
    wall = room.page_of("anna")
    # Whatever Playwright evaluates counts as a gesture, so the page is left alone until it has begun.
    with wall.expect_websocket():
        wall.goto("/", wait_until="commit")
    expect(wall.locator("#silent")).to_contain_text("blocking sound")
    expect(wall.locator("#silent")).to_be_visible()
    button(wall, "Turn sound on").click()
    expect(wall.locator("#silent")).to_be_hidden()

    room.raise_(gate, Kind.NO_BELT, low_confidence=True)
    expect(cards(wall, "no_belt")).to_be_visible()
    hears(wall)
    room.raise_(gate, Kind.NO_HELMET)
    hears(wall, "sine")
    room.camera("Yard", analysed_at=None)
    hears(wall, "sine", "triangle")
    room.raise_(gate, Kind.FALL)
    hears(wall, "sine", "triangle", "square")
    wall.evaluate("heard.length = 0")
    hears(wall, "square")
    button(wall.locator("#fall-notice"), "Acknowledge").click()
    expect(wall.locator("#fall-notice")).to_be_hidden()
    wall.evaluate("heard.length = 0")
    wall.wait_for_timeout(4000)
    hears(wall)


def test_no_card_moves_under_the_pointer_and_no_fall_waits_for_it(room, gate):
    above = room.raise_(gate, Kind.NO_BELT, raised_at=timezone.now() + timedelta(seconds=1))
    room.raise_(gate, Kind.NO_HELMET)
    wall = room.wall_of("anna")
    (target := button(cards(wall, "no_helmet"), "Resolve")).hover()
    place = target.bounding_box()

    handling.resolve(Incident.objects.get(pk=above.id), "ben")
    handling.acknowledge(Incident.objects.get(kind=Kind.NO_HELMET), "someone with a long name" * 5)
    room.raise_(gate, Kind.FALL)
    expect(wall.locator("#fall-notice")).to_contain_text("Fall · Gate")
    expect(cards(wall, "no_belt")).to_contain_text("Resolved by ben")
    expect(cards(wall, "no_helmet")).to_contain_text("Acknowledged by")
    assert target.bounding_box() == place

    wall.mouse.move(10, 400)
    expect(wall.locator(".card .kind")).to_have_text(["Fall", "No helmet"])


def test_every_action_takes_one_or_two_keys(room, gate):
    for kind in (Kind.NO_HELMET, Kind.NO_BELT, Kind.NO_GLOVES, Kind.FALL):
        room.raise_(gate, kind)
    wall = room.wall_of("anna")
    keys, kinds = wall.keyboard, wall.locator(".card .kind")
    for key in "jjja":  # the fall, although the focus is elsewhere
        keys.press(key)
    expect(cards(wall, "fall")).to_contain_text("Acknowledged by anna")
    keys.press("m")
    expect(wall.get_by_role("dialog")).to_have_count(0)
    keys.press("r")
    keys.type("Back at work, a <scratch>\n")
    expect(kinds).to_have_text(["No gloves", "No belt", "No helmet"])
    expect(wall.get_by_role("dialog")).to_have_count(0)
    keys.press("f")
    keys.press("Enter")
    expect(kinds).to_have_text(["No belt", "No helmet"])
    expect(wall.get_by_role("dialog")).to_have_count(0)
    keys.press("m")
    keys.press("2")
    expect(kinds).to_have_text(["No helmet"])
    expect(wall.get_by_role("dialog")).to_have_count(0)
    assert Note.objects.values_list("incident__kind", "text").get() == (
        "fall",
        "Back at work, a <scratch>",
    )
    assert Incident.objects.get(review="false").kind == "no_gloves"
    assert (
        Incident.objects.get(mute__until__gt=timezone.now() + timedelta(minutes=55)).kind
        == "no_belt"
    )
    keys.press("Enter")
    expect(wall.get_by_role("heading", name="No helmet")).to_be_visible()


def test_on_a_phone_a_mute_takes_two_taps_and_stays_in_view(room, gate):
    room.raise_(gate, Kind.NO_HELMET)
    wall = room.wall_of("anna", viewport=PHONE, is_mobile=True)
    button(wall, "Mute").tap()
    button(wall, "15 minutes").tap()
    expect(wall.locator("#concerns")).to_contain_text("Muted: No helmet Gate, until")
    expect(tile(wall, "Gate").locator("polygon[data-zone=mute]")).to_be_attached()
    expect(wall.locator(".card")).to_have_count(0)
    button(wall, "Unmute").tap()
    expect(cards(wall, "no_helmet")).to_contain_text("New")


def test_of_two_who_acknowledge_at_once_one_owns_it_and_both_see_who(room, gate):
    fall = room.raise_(gate, Kind.FALL)
    walls, held = [room.wall_of(name) for name in ("anna", "ben")], []
    for wall in walls:
        wall.route("**/handle/", lambda route: held.append(route))
        button(cards(wall, "fall"), "Acknowledge").click()
    wait_for(lambda: walls[0].wait_for_timeout(10) or len(held) == 2)
    for route in held:
        route.continue_()
    owner = wait_for(
        lambda: walls[0].wait_for_timeout(10) or Incident.objects.get().acknowledged_by
    )
    store(replace(fall, escalated_at=timezone.now(), ended_at=timezone.now()))
    for wall in walls:
        expect(cards(wall, "fall").get_by_role("link")).to_have_text("Fall, stayed down")
        expect(cards(wall, "fall").locator(".owner")).to_have_text(f"Acknowledged by {owner}")


def test_a_note_that_was_not_saved_is_not_lost(room, gate):
    room.raise_(gate, Kind.FALL)
    wall = room.wall_of("anna")
    wall.route("**/handle/", lambda route: route.abort(), times=1)
    button(cards(wall, "fall"), "Resolve").click()
    wall.keyboard.type("Medic called\n")
    expect(wall.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    wall.keyboard.press("Enter")
    expect(wall.get_by_role("dialog")).to_have_count(0)
    assert Note.objects.get().text == "Medic called"


def test_what_cannot_be_seen_stays_in_view_under_a_flood_of_cards(room, gate):
    for _ in range(20):
        room.raise_(gate, Kind.FALL)
    room.camera("<i>Yard</i>", analysed_at=None)
    Worker.objects.create(id=uuid7(), host="rack-2", seen_at=timezone.now() - timedelta(minutes=1))
    wall = room.wall_of("anna")
    for text in (
        "Worker dead rack-2",
        "Offline <i>Yard</i>",
        "Nobody to tell of a fall",
        "Handover note",
    ):
        expect(wall.locator("#attention").get_by_text(text).first).to_be_in_viewport(ratio=1)
    expect(wall.locator("#coverage")).to_have_text("1 of 2 cameras watched")


def test_two_who_write_the_handover_note_at_once_lose_nothing(room):
    anna, ben = room.wall_of("anna"), room.wall_of("ben")
    for wall, text in ((anna, "Crane 2 <b>out</b>"), (ben, "Gate lens dirty")):
        button(wall, "Edit").click()
        wall.keyboard.type(text)
    button(anna, "Save").click()
    expect(ben.locator("#handovers")).to_contain_text("Crane 2 <b>out</b>")
    button(ben, "Save").click()
    expect(ben.get_by_role("dialog")).to_contain_text("anna: Crane 2")
    button(ben, "Save").click()
    expect(anna.locator("#handovers .text")).to_have_text("Gate lens dirty")
