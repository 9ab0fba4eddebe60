"""`sitesafety serve` on its defaults, with Chromium in front of it."""

import shutil
import signal
import subprocess
from urllib.error import HTTPError
from urllib.request import urlopen

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from detector import drawing
from detector.ppe.calibration import Calibration, Check
from detector.video import demo
from detector.vocabulary import Item
from detector.weights import FOLDER, Models
from tests.support import browser
from tests.support.browser import cards, tile
from tests.support.embedded import Server
from tests.support.footage import write_video
from tests.support.processes import BIN, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("runtime")]

PIXELS_OF_COLOUR = """async (canvas, [r, g, b]) => {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) {
    count += Math.hypot(data[i] - r, data[i + 1] - g, data[i + 2] - b) < 60;
  }
  return count;
}"""


def test_the_demo_shows_marked_tiles_and_incidents_that_can_be_handled(tmp_path, page):
    with Server(tmp_path, "--demo") as server:
        link = browser.setup_link(server)
        listening = [
            c.laddr.ip for c in server.family()[0].net_connections() if c.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        page.goto(server.url)
        expect(page.get_by_role("heading", name="Log in")).to_be_visible()
        browser.create_admin(page, link)
        with pytest.raises(HTTPError, match="404"):
            urlopen(link)

        expect(
            cards(page, "no_helmet", "Demo gate").first.get_by_text("Demo", exact=True)
        ).to_be_visible()
        canvas = tile(page, "Demo yard").locator("canvas")
        for box_or_bone in ([247, 181, 56], [94, 214, 200]):
            wait_for(lambda colour=box_or_bone: canvas.evaluate(PIXELS_OF_COLOUR, colour) > 30)

        expect(page.locator(".card").first).to_have_attribute("data-kind", "fall")
        fall = page.locator(
            f".card[data-id='{page.locator('.card').first.get_attribute('data-id')}']"
        )
        fall.get_by_role("button", name="Acknowledge").click()
        expect(fall).to_contain_text("Acknowledged by admin")
        fall.get_by_role("button", name="Resolve").click()
        page.keyboard.press("Enter")
        page.mouse.move(0, 0)
        expect(fall).to_have_count(0)
        page.get_by_role("link", name="Incidents").click()
        page.get_by_label("Status").select_option("resolved")
        page.get_by_role("button", name="Filter").click()
        page.get_by_role("link", name="Fall").click()
        expect(page.locator("dl")).to_contain_text("Resolved")
        expect(page.get_by_label("Clip")).to_be_visible()

        assert server.stop() == 0
    assert {origin for _, origin in server.incidents()} == {"demo"}
    assert "Traceback" not in server.output

    with Server(tmp_path) as later:
        assert later.rows("SELECT name FROM cameras_camera") == []
        assert later.incidents() == server.incidents()
    assert "/setup/" not in later.output


def test_the_page_never_looks_live_while_the_server_is_not_nor_after_logout(tmp_path, page):
    name = "<img src=x onerror=alert(1)> yärd"
    video = write_video(
        tmp_path / f"{name}.mp4", [demo.with_clock(demo.empty_yard(), n / 10) for n in range(30)]
    )
    with Server(tmp_path, "--camera", video, "--camera", video) as server:
        browser.create_admin(page, browser.setup_link(server))
        expect(tile(page, name)).to_have_attribute("data-state", "live")
        expect(page.locator(".tile")).to_have_count(1)

        server.popen.send_signal(signal.SIGSTOP)
        try:
            expect(page.locator("#disconnected")).to_be_visible()
            expect(tile(page, name).locator(".veil")).to_be_visible()
        finally:
            server.popen.send_signal(signal.SIGCONT)
        expect(tile(page, name)).to_have_attribute("data-state", "live")

        other_tab = page.context.request
        token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
        other_tab.post(f"{server.url}/logout/", form={"csrfmiddlewaretoken": token})
        expect(page.locator("#logged-out")).to_be_visible()


@pytest.mark.parametrize("library", ["libopenvino_intel_cpu_plugin", "libavformat"])
def test_watching_goes_on_after_inference_or_a_decoder_crashes(tmp_path, yard_video, library):
    with Server(tmp_path, "--camera", yard_video) as server:
        wait_for(lambda: ("no_helmet", "live") in server.incidents())
        victim = server.child_with(library)
        victim.kill()
        falls = server.incidents().count(("fall", "live"))
        wait_for(lambda: server.incidents().count(("fall", "live")) > falls, 90)
        assert server.child_with(library).pid != victim.pid
        children = server.family()[1:]
    wait_for(
        lambda: all(not c.is_running() or c.status() == psutil.STATUS_ZOMBIE for c in children)
    )


def test_a_second_server_on_one_folder_or_port_is_refused(tmp_path):
    with Server(tmp_path) as first:
        browser.setup_link(first)
        with Server(tmp_path) as second:
            assert second.popen.wait(60) == 1
        assert "already running" in second.output
        with Server(
            tmp_path, "--data-dir", tmp_path / "other", "--port", first.url.split(":")[2]
        ) as third:
            assert third.popen.wait(60) == 1
        assert "Address already in use" in third.output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--camera", "absent.mp4"], "absent.mp4 is neither a file nor"),
        (["--camera", "ftp://user:canary@127.0.0.1/x"], "starts with rtsp://"),
        (["--camera", "user:canary@127.0.0.1/x"], "is neither a file nor"),
        (["--data-dir", BIN / "sitesafety"], "The data folder cannot be used"),
        (["--device", "cuda"], "no usable NVIDIA GPU"),
    ],
)
def test_a_bad_option_ends_it_with_a_clear_line(tmp_path, options, message):
    with Server(tmp_path, *options, CUDA_VISIBLE_DEVICES="") as server:
        try:
            assert server.popen.wait(120) == 1
        except subprocess.TimeoutExpired:
            pytest.fail("it kept running")
    assert message in server.output
    assert "canary" not in server.output
    assert "Traceback" not in server.output


def test_a_low_confidence_incident_waits_for_review_beside_the_alarms(tmp_path, page, gate_video):
    weights = tmp_path / "weights"
    shutil.copytree(FOLDER, weights)
    checks = dict.fromkeys(Item, Check(precision=1, accused=100)) | {Item.WORK_CLOTHES: Check()}
    Calibration(checks).save(Models(weights))
    with Server(tmp_path, "--camera", gate_video, "--weights", weights) as server:
        browser.create_admin(page, browser.setup_link(server))
        expect(page.locator(".tile")).to_contain_text("work clothes (low confidence)")
        expect(page.locator("#cards .card").first).to_have_attribute("data-kind", "no_helmet")
        doubt = page.locator(".card[data-status=review]").first
        expect(doubt).to_have_attribute("data-kind", "no_work_clothes")
        expect(page.locator("[data-kind=no_work_clothes][data-status=new]")).to_have_count(0)
        doubt.get_by_role("button", name="False").click()
        wait_for(lambda: server.rows("SELECT id FROM incidents_incident WHERE review = 'false'"))


def test_a_worker_records_time_and_analyses_uploads_and_questions(tmp_path, page, yard_video):
    (tmp_path / "notes.mp4").write_text("notes")
    short = write_video(tmp_path / "short.mp4", [demo.yard(0)] * 30)
    with Server(tmp_path, "--camera", yard_video) as server:
        browser.create_admin(page, browser.setup_link(server))
        expect(page.locator(".tile")).to_have_attribute("data-state", "live")
        browser.go(page, "Uploads")
        page.get_by_label("Photos or videos").set_input_files([tmp_path / "notes.mp4", short])
        page.get_by_role("button", name="Analyse").click()
        expect(page.get_by_role("row", name="notes.mp4")).to_contain_text("Not an image or video")

        browser.go(page, "admin", "API tokens")
        page.get_by_label("Name", exact=True).fill("Gate")
        page.get_by_role("button", name="Make a token").click()
        headers = {"Authorization": f"Bearer {page.locator('#secret').input_value()}"}
        photo, video = (
            httpx.post(
                f"{server.url}/api/v1/analysis",
                files={"image": content},
                headers=headers,
                timeout=90,
            )
            for content in (drawing.jpeg(demo.yard(0)), short.read_bytes())
        )
        assert [person["helmet"] for person in photo.json()["people"]] == ["missing"]
        assert video.json()["fields"] == {"image": ["not an image"]}

        browser.go(page, "Uploads", "short.mp4")
        expect(page.get_by_text("Done")).to_be_visible()
        expect(page.get_by_role("link", name="No helmet")).to_be_visible()
        assert server.stop() == 0
    assert "Traceback" not in server.output
    assert list((server.data / "media/uploads").iterdir()) == []
    ((person_ms, worn_ms, missing_ms),) = server.rows(
        "SELECT sum(person_ms), sum(helmet_worn_ms), sum(helmet_missing_ms) FROM reports_tally"
    )
    assert person_ms >= missing_ms > worn_ms == 0
