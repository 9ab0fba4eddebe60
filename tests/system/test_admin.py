"""An admin's whole job in Chromium, against an RTSP server that asks for a password."""

import re
from contextlib import ExitStack
from urllib.parse import quote

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from detector.masks import MASK_COLOUR
from detector.video import demo
from tests.support import browser
from tests.support.browser import cards, go, tile
from tests.support.cameras import RtspCamera, rtsp_server
from tests.support.embedded import Server
from tests.support.footage import SPOILED, grainy, write_video
from tests.support.processes import free_port, wait_for
from tests.support.services import MediaMtx

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("runtime")]

USER, PASSWORD = MediaMtx.USER, MediaMtx.PASSWORD
FEET = [(50, 70), (90, 70), (90, 98), (50, 98)]  # around where the demo's man stands
FACE = np.s_[106:124, 502:526]


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture
def admin(server, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
    )
    browser.create_admin(page, browser.setup_link(server))
    yield page
    assert errors == []


@pytest.fixture
def yard(mediamtx, tmp_path):
    """A bare-headed man who stands still, at a path that holds a secret."""
    pictures = [demo.with_clock(demo.yard(0), n / 10) for n in range(30)]
    with RtspCamera(write_video(tmp_path / "yard.mp4", pictures), mediamtx.url("private/canary")):
        yield mediamtx.url("private/canary")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def add_site(page, name, time_zone):
    go(page, "Sites", "Add a site")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Time zone").select_option(time_zone)
    press(page, "Add a shift")
    page.get_by_label("Shift", exact=True).fill("All day")
    for day in page.locator(".period fieldset input").all():
        day.check()
    for label in ("From", "To"):
        page.get_by_label(label, exact=True).fill("06:00")
    press(page, "Save")
    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text("Mon to Sun")


def try_out(page, address, password, answer):
    page.get_by_label("Address").fill(address)
    page.get_by_label("Password").fill(password)
    press(page, "Test")
    expect(page.locator("#outcome")).to_contain_text(answer)


def add_yard(page, address, site="Main site"):
    go(page, "Cameras", "Add a camera")
    page.get_by_label("Name", exact=True).fill("Yard")
    page.get_by_label("Site").select_option(label=site)
    page.get_by_label("Address").fill(
        address.replace("//", f"//{USER}:{quote(PASSWORD, safe='')}@")
    )
    for gear in ("Helmet", "Work clothes"):
        page.get_by_label(gear).uncheck()
    press(page, "Save")
    expect(tile(page, "Yard")).to_have_attribute("data-state", "live")


def start_zone(page, name, kind):
    go(page, "Cameras", "Zones of Yard", "Add a zone")
    expect(page.locator("#still img")).to_have_js_property("naturalWidth", demo.WIDTH)
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("radio", name=kind).check()
    return page.locator("#editor")


def spots(editor, percents):
    box = editor.bounding_box()
    return [{"x": box["width"] * x / 100, "y": box["height"] * y / 100} for x, y in percents]


def picture(page, locator):
    data = page.request.get(locator.evaluate("image => image.src")).body()
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)


def test_two_sites_get_16_cameras_and_no_password_is_seen_again(
    server, admin, yard, mediamtx, tmp_path
):
    page = admin
    add_site(page, "South", "Asia/Kathmandu")

    go(page, "Cameras", "Add a camera")
    page.get_by_label("Address").fill("127.0.0.1")
    page.get_by_label("Make").select_option("Hikvision")
    expect(page.get_by_label("Address")).to_have_value("rtsp://127.0.0.1/Streaming/Channels/101")
    page.get_by_label("Make").select_option("")
    page.get_by_label("User name").fill(USER)
    try_out(page, f"rtsp://127.0.0.1:{free_port()}/", PASSWORD, "Unreachable")
    try_out(page, mediamtx.url("private/absent"), PASSWORD, "Wrong path")
    try_out(page, yard, "canary", "Wrong password")
    try_out(page, yard, "canary", "30 minutes")
    try_out(page, yard, PASSWORD, "H.264, 768 × 432, 10 frames a second")
    still = picture(page, page.locator("#test-still"))
    assert (
        cv2.Laplacian(still[FACE], cv2.CV_32F).std()
        < 0.5 * cv2.Laplacian(demo.yard(0)[FACE], cv2.CV_32F).std()
    )
    page.get_by_label("Name", exact=True).fill(" ")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("required")
    page.get_by_label("Name", exact=True).fill("Yard")
    press(page, "Save")
    expect(tile(page, "Yard")).to_have_attribute("data-state", "live")

    rows = [
        f"{site};Tür {n};{mediamtx.url(f'private/{n}')};{USER};{PASSWORD}"
        for n, site in enumerate(["South"] * 8 + ["Main site"] * 7)
    ]
    go(page, "Cameras", "Import")
    for text in ("\r\n".join(rows).replace("rtsp", "rtps", 1), "\r\n".join(rows)):
        (sheet := tmp_path / "cameras.csv").write_text(
            f"Site;Name;Address;User;Password\r\n{text}", "cp1252"
        )
        page.get_by_label("CSV file").set_input_files(sheet)
        press(page, "Preview")
        expect(page.get_by_role("row").nth(1)).to_contain_text(
            "starts with rtsp://" if "rtps" in text else "New"
        )
    shown = [page.content()]
    press(page, "Import 15 cameras")
    with page.expect_download() as export:
        go(page, "Export")
    shown.append(export.value.path().read_text("utf-8-sig"))
    assert len(shown[-1].splitlines()) == 17
    go(page, "Live")
    expect(page.locator(".tile").filter(has_text="Wrong path")).to_have_count(15)
    states = "SELECT state FROM cameras_spell WHERE camera_name = 'Yard'"
    assert set(server.rows(states)) <= {("connecting",), ("live",), ("overloaded",)}

    for links in (
        ["Cameras"],
        ["Cameras", "Edit Yard"],
        ["Audit"],
        ["Sites", "Privacy page of Main site"],
    ):
        go(page, *links)
        shown.append(page.content())
    shown += [server.output, *(" ".join(process.cmdline()) for process in server.family())]
    shown += [path.read_text("latin-1") for path in server.data.glob("db.sqlite3*")]
    assert not [text for text in shown if "canary" in text or "w#rd" in text or "w%23rd" in text]


def test_zones_permits_trials_and_masks_rule_what_is_raised_and_shown(server, admin, yard):
    page = admin
    add_site(page, "South", "Asia/Kathmandu")
    add_yard(page, yard, "South")

    editor = start_zone(page, "Scaffold", "Required gear")
    for spot in spots(editor, FEET):
        editor.click(position=spot)
    page.get_by_label("Helmet").check()
    page.get_by_label("Run as a trial").check()
    page.get_by_label("All day").check()
    expect(page.locator("#size-note")).to_contain_text("768 × 432")
    press(page, "Save")
    wait_for(lambda: server.incidents() == [("no_helmet", "trial")])
    go(page, "Live")
    expect(page.get_by_text("No open incidents")).to_be_visible()

    go(page, "Cameras", "Zones of Yard", "Edit Scaffold")
    page.get_by_label("Run as a trial").uncheck()
    press(page, "Save")
    go(page, "Live")
    cards(page, "no_helmet", "Scaffold").get_by_role("link").click()
    expect(page.locator("dl")).to_contain_text(
        re.compile(r"Scaffold\s+version 2\s*Model\s*\w{16}-")
    )

    ongoing = "SELECT kind FROM incidents_incident WHERE ended_at IS NULL"
    go(page, "Cameras", "Zones of Yard", "Issue a permit")
    page.get_by_label("Reason").fill("Changing a visor")
    press(page, "Issue")
    wait_for(lambda: server.rows(ongoing) == [])
    press(page, "End now")
    wait_for(lambda: server.rows(ongoing) == [("no_helmet",)])

    editor = start_zone(page, "Pit", "Keep out")
    editor.focus()
    moves = [("ArrowDown", 8), ("ArrowRight", 16), ("ArrowDown", 11), ("ArrowLeft", 16)]
    for key in (key for arrow, times in moves for key in (*[arrow] * times, "Enter")):
        page.keyboard.press(key)
    for key in ("Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_label("Corners")).to_have_value("47.5,70 90,70 90,97.5 50,97.5")
    press(page, "Save")
    go(page, "Live")
    expect(cards(page, "intrusion", "Pit")).to_be_visible()

    editor = start_zone(page, "Window", "Privacy mask")
    for spot in spots(editor, [(1, 20), (30, 20), (30, 60), (1, 60)]):
        editor.tap(position=spot)
    press(page, "Save")
    expect(page.locator("#still img")).to_be_visible()
    assert (
        np.abs(
            picture(page, page.locator("#still img"))[100:250, :220].astype(int) - MASK_COLOUR
        ).max()
        < 12
    )

    start_zone(page, "Poster", "Ignore area")
    press(page, "Whole picture")
    press(page, "Save")
    wait_for(lambda: server.rows(ongoing) == [])


def test_a_supervisor_sees_one_site_until_they_are_disabled(server, admin, yard):
    add_site(admin, "South", "Asia/Kathmandu")
    add_yard(admin, yard, "South")
    browser.add_camera(admin, "Elsewhere", f"rtsp://127.0.0.1:{free_port()}/")
    go(admin, "Users", "Add a user")
    admin.get_by_label("Username").fill("ana")
    admin.get_by_label("Role at South").select_option(label="Supervisor")
    press(admin, "Save")

    ana = admin.context.browser.new_page()
    ana.goto(admin.get_by_label("Link").input_value())
    for label in ("New password", "New password confirmation"):
        ana.get_by_label(label, exact=True).fill(browser.PASSWORD)
    press(ana, "Set password")
    ana.get_by_label("Username").fill("ana")
    ana.get_by_label("Password").fill(browser.PASSWORD)
    press(ana, "Log in")
    expect(ana.locator(".tile h2")).to_have_text(["Yard"])
    expect(ana.get_by_role("navigation").get_by_role("link")).to_have_text(["Live", "Incidents"])

    go(admin, "Done", "Edit ana")
    admin.get_by_label("May log in").uncheck()
    press(admin, "Save")
    expect(ana.locator("#logged-out")).to_be_visible()
    expect(ana.locator(".tile")).to_have_count(0)
    go(admin, "Sites", "Privacy page of South")
    expect(admin.get_by_role("table").last).to_contain_text("ana")


def test_each_kind_of_bad_stream_is_shown_and_logged_as_a_gap(server, admin, mediamtx, tmp_path):
    def film(picture):
        return [demo.with_clock(grainy(picture, n), n / 5) for n in range(10)]

    wall = cv2.resize(demo.photo()[:330], (640, 260))
    films = {
        "dark": film(SPOILED["covered"][1](wall)),
        "smeared": film(SPOILED["out of focus"][1](wall)),
        "frozen": [wall] * 10,
        "moved": film(wall) * 15 + film(SPOILED["nudged"][1](wall)) * 60,
    }
    with ExitStack() as stack:
        silent, _ = stack.enter_context(rtsp_server(lambda _: None))
        browser.add_camera(admin, "offline", silent)
        for name, pictures in films.items():
            browser.add_camera(admin, name, mediamtx.url(name))
            films[name] = write_video(
                tmp_path / f"{name}.mp4", pictures, rate=5, options={"preset": "ultrafast"}
            )
        expect(admin.locator("#devices")).to_have_attribute("data-state", "live")
        for name, path in films.items():
            stack.enter_context(RtspCamera(path, mediamtx.url(name)))
        for name in ("offline", *films):
            expect(tile(admin, name)).to_have_attribute("data-state", name)
            wait_for(
                lambda name=name: (
                    (name, name) in server.rows("SELECT camera_name, state FROM cameras_spell")
                )
            )
        expect(admin.locator("#coverage")).to_have_text("0 of 5 cameras watched")

        go(admin, "Cameras", "Moved")
        expect(admin.get_by_role("table")).to_contain_text("zones no longer fit")
        press(admin, "Accept the new view")
        go(admin, "Live")
        expect(tile(admin, "moved")).to_have_attribute("data-state", "live")

        with server.paused("libopenvino_intel_cpu_plugin"):
            expect(tile(admin, "moved")).to_have_attribute("data-state", "overloaded")
        expect(tile(admin, "moved")).to_have_attribute("data-state", "live")
