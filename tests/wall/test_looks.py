"""Every page, in both themes and both languages, on a phone and a desktop."""

import re
from datetime import time, timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.accounts.models import Role, User
from dashboard.cameras.models import Worker
from dashboard.incidents import handling, mutes
from dashboard.incidents.models import Incident, Sample
from dashboard.notifications.models import Notification
from dashboard.weights.models import Basis, WeightSet
from detector.vocabulary import Kind
from tests.support.browser import DESKTOP, PHONE, cards
from tests.support.figures import observed
from tests.support.records import add_contact
from tests.support.room import jpeg, open_wall

pytestmark = pytest.mark.slow


def make_busy(room):
    """Returns the path of every page."""
    site = room.site
    site.shifts.create(name="Day", days=[0, 1, 2, 3, 4], start=time(6), end=time(14))
    gate, yard = room.camera("North gate"), room.camera("Scaffold")
    room.camera("Cable store", analysed_at=None, problem="Unreachable: the camera does not answer")
    room.camera("Pit", fault="dark")
    Worker.objects.update(is_strained=True)
    outline = [[0.05, 0.4], [0.4, 0.35], [0.45, 0.95], [0.05, 0.95]]
    zone = yard.zones.create(name="Deck", outline=outline, required_gear=["belt"])
    contact = add_contact(site, "Foreman", topics=["fall", "no_gloves", "silence"])
    fall = room.raise_(yard, Kind.FALL)
    Notification.objects.update(error="The service answered with an error.\nHTTP 503", attempts=3)
    for kind in (Kind.NO_WORK_CLOTHES, Kind.NO_HELMET, *[Kind.NO_GLOVES] * 3):
        room.raise_(gate, kind)
    room.raise_(yard, Kind.NO_BELT, low_confidence=True)
    handling.acknowledge(Incident.objects.get(kind=Kind.NO_HELMET), "ben")
    mutes.mute([Incident.objects.get(kind=Kind.NO_WORK_CLOTHES)], "ben", timedelta(hours=1))
    observed(gate, timezone.now(), "Deck", person=3, helmet_worn=2, helmet_missing=1)
    site.subscriptions.create(recipients=["lead@example.com"], next_day=site.today)
    person = {"xyxy": [0, 0, 1, 1], "helmet": "missing"}
    done = {"state": "done", "picture": jpeg(), "result": {"people": [person]}}
    upload = site.uploads.create(name="Roof.jpg", required_gear=["helmet"], **done)
    Incident.objects.filter(kind=Kind.NO_BELT).update(review="false")
    Sample.objects.create(
        incident=Incident.objects.get(review="false"), size=1, is_blurred=True, labels=[]
    )
    basis = Basis.objects.create(images="models/a.zip", images_name="Night shift")
    for folder, false, ap in (("", 31, 71.5), ("models/a", 9, 70.2)):
        scores = {"reviews": {"false": [false, 40]}, "ap50": {"gear": ap, "no_helmet": 66.0}}
        fields = {"name": "Night", "state": "ready", "basis": basis, "low_confidence": ["gloves"]}
        WeightSet.objects.create(folder=folder, scores=scores, uploaded_by="anna", **fields)
    return (
        f"/incidents/ /incidents/{fall.id}/ /cameras/ /cameras/{gate.pk}/ /cameras/{gate.pk}/health/ "
        f"/cameras/import/ /cameras/{yard.pk}/zones/ /zones/{zone.pk}/ /contacts/ /contacts/{contact.pk}/ "
        f"/deliveries/ /sites/ /sites/{site.pk}/ /sites/{site.pk}/privacy/ /users/ /users/add/ /audit/ "
        f"/review/ /review/rules/ /reports/ /subscriptions/ /uploads/ /uploads/{upload.pk}/ /tokens/ "
        "/review/training/ /models/ /status/ /storage/ /password/ /login/"
    ).split()


def faults(page):
    found = Axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [(v["id"], node["html"]) for v in serious for node in v["nodes"]] + [
        "too wide"
    ] * too_wide


@pytest.mark.parametrize(
    ("viewport", "scheme", "locale"), [(DESKTOP, "light", "en-GB"), (PHONE, "dark", "zh-CN")]
)
def test_axe_finds_nothing_serious_and_nothing_is_too_wide(room, viewport, scheme, locale):
    paths = make_busy(room)
    room.film()
    page = room.page_of("anna", Role.ADMIN, viewport=viewport, color_scheme=scheme, locale=locale)
    User.objects.update(is_superuser=True)
    open_wall(page)
    found = {"/": faults(page)}
    for key in ("r", "Escape", "j", "m", "Escape", "?"):
        page.keyboard.press(key)
        if page.get_by_role("dialog").count():
            found[key] = faults(page)
    for path in paths:
        assert page.goto(path).ok, path
        found[path] = faults(page)
    assert {"r", "m", "?"} <= found.keys()
    assert {name: each for name, each in found.items() if each} == {}


def test_the_theme_and_the_language_can_be_chosen_and_are_remembered(room, gate):
    room.camera("Yard", analysed_at=None)
    wall = room.wall_of("anna", color_scheme="light")
    wall.get_by_role("button", name="Light or dark").click()
    wall.get_by_role("button", name="简体中文").click()
    expect(wall.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(wall.locator("body")).to_have_css("background-color", "rgb(13, 18, 24)")
    room.raise_(gate, Kind.NO_HELMET)
    expect(cards(wall, "no_helmet")).to_contain_text("安全帽")
    expect(wall.locator("#concerns")).to_contain_text("离线")
    words = set(re.findall("[A-Za-z]{3,}", wall.locator("main").inner_text()))
    assert words <= {"Gate", "Yard", "North", "CPU", "GMT"}
