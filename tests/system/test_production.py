"""The compose file's services, with nothing mocked."""

import signal
from urllib.parse import quote
from uuid import uuid7

import psycopg
import pytest
from playwright.sync_api import expect

from detector.vocabulary import Item, Kind
from tests.support import browser
from tests.support.browser import cards, tile
from tests.support.cameras import RtspCamera
from tests.support.compose import Compose
from tests.support.processes import free_port, wait_for
from tests.support.receivers import Webhook

pytestmark = pytest.mark.slow


@pytest.fixture
def site(tmp_path, runtime):
    with Compose(tmp_path) as compose:
        compose.up()
        yield compose
        for process in compose.running:
            print(process.log.name, process.output[-3000:], sep="\n")


@pytest.fixture
def wall(site, page):
    browser.create_admin(page, browser.setup_link(site.web))
    return page


def test_four_violations_and_a_fall_go_from_rtsp_to_the_page(
    site, wall, mediamtx, gate_video, yard_video
):
    requests, errors = [], []
    wall.on("request", lambda request: requests.append(request.url))
    wall.on("pageerror", lambda error: errors.append(error))
    credentials = f"//{mediamtx.USER}:{quote(mediamtx.PASSWORD, safe='')}@"
    browser.add_camera(
        wall, "Gate", mediamtx.url("private/gate").replace("//", credentials), ["Gloves", "Belt"]
    )
    browser.add_camera(wall, "Yard", mediamtx.url("yard"))
    expect(tile(wall, "Gate")).to_contain_text("No worker")
    wall.evaluate("window.neverReloaded = true")

    assert not site.is_healthy("worker")
    assert not site.is_healthy("beat")
    site.start("beat")
    worker = site.start("worker")
    with (
        RtspCamera(gate_video, mediamtx.url("private/gate")),
        RtspCamera(yard_video, mediamtx.url("yard")),
    ):
        for item in Item:
            expect(cards(wall, item.violation, "Gate").first).to_be_visible()
        expect(cards(wall, Kind.FALL, "Yard").first).to_be_visible()
        expect(wall.locator(".card").first).to_have_attribute("data-kind", "fall")
        expect(wall.locator(".tile[data-state=live]")).to_have_count(2)
        expect(wall.locator("#devices")).to_contain_text("CPU (OpenVINO")
        wait_for(lambda: site.is_healthy("worker") and site.is_healthy("beat"))
        for process in (*worker.family(), *site.web.family()):
            assert not any("libtorch" in mapping.path for mapping in process.memory_maps())
    expect(wall.locator(".tile[data-state=offline]")).to_have_count(2)
    assert wall.evaluate("window.neverReloaded")

    stored = site.postgres.rows("SELECT DISTINCT kind, camera_name, origin FROM incidents_incident")
    on_gate = {(kind, "Gate", "live") for kind in (item.violation for item in Item)}
    on_yard = {(kind, "Yard", "live") for kind in (Kind.FALL, Kind.NO_HELMET, Kind.NO_WORK_CLOTHES)}
    assert on_gate | {("fall", "Yard", "live")} <= set(stored) <= on_gate | on_yard

    cards(wall, "fall").first.get_by_role("link").click()
    expect(wall.get_by_role("img", name="Snapshot")).to_have_js_property("naturalWidth", 768)
    expect(clip := wall.get_by_label("Clip")).to_have_js_property("videoWidth", 768)
    assert clip.evaluate("video => video.seekable.end(0)") > 5
    assert all(url.startswith(site.url.replace("localhost", "127.0.0.1")) for url in requests)
    assert errors == []
    assert worker.stop() == 0
    everything = "".join(p.output for p in site.running) + str(
        site.postgres.rows("TABLE cameras_camera")
    )
    assert "canary" not in everything
    assert "Traceback" not in everything


def test_the_gpu_worker_fails_loudly_without_cuda(site):
    worker = site.start("worker-gpu", CUDA_VISIBLE_DEVICES="")
    assert worker.popen.wait(120) == 1
    assert "no usable NVIDIA GPU" in worker.output
    assert site.postgres.rows("TABLE cameras_worker") == []


INSERT_FALL = """
INSERT INTO incidents_incident (
    id, kind, origin, site_id, camera_name, started_at, raised_at, last_seen_at, snapshot, snapshot_deleted,
    rule, model_version, low_confidence, status, review, acknowledged_by, resolved_by, zone, day, hour, shift
) SELECT %s, 'fall', 'live', id, %s, now(), now(), now(), '', false,
    '{}', '', false, 'new', 'unreviewed', '', '', '', current_date, 0, ''
FROM sites_site
"""


def test_the_page_has_all_that_it_missed_once_after_a_redis_restart_and_a_late_commit(site, wall):
    browser.add_camera(wall, "Gate", f"rtsp://127.0.0.1:{free_port()}/")
    other = browser.new_page(wall.context.browser, storage_state=wall.context.storage_state())
    other.goto(wall.url)
    places = wall.locator(".card .camera")
    with psycopg.connect(site.postgres.url) as slow, psycopg.connect(site.postgres.url) as quick:
        slow.execute(INSERT_FALL, [uuid7(), "Begun first"])
        site.redis.stop()
        quick.execute(INSERT_FALL, [uuid7(), "Begun second"])
        quick.commit()
        expect(places).to_have_text(["Begun second"])
        site.redis.start()
    expect(places).to_have_text(["Begun second", "Begun first"])

    site.web.stop()
    expect(wall.locator("#disconnected")).to_be_visible()
    with psycopg.connect(site.postgres.url) as database:
        database.execute(
            "UPDATE incidents_incident SET status = 'resolved' WHERE camera_name = 'Begun first'"
        )
        database.execute(INSERT_FALL, [uuid7(), "Meanwhile"])
    site.web.start()
    for page in (wall, other):
        expect(page.locator(".card .camera")).to_have_text(["Meanwhile", "Begun second"])


def test_a_fall_is_notified_without_redis_and_so_is_the_death_of_the_only_worker(
    site, wall, mediamtx, yard_video
):
    with Webhook(failures=1) as hook, RtspCamera(yard_video, mediamtx.url("yard")):
        browser.add_camera(wall, "Yard", mediamtx.url("yard"))
        browser.add_contact(wall, "Foreman", hook.url)
        wall.close()
        site.redis.stop()
        worker = site.start("worker")
        wait_for(lambda: "Fall · Main site" in hook.titles, 120)
        worker.popen.send_signal(signal.SIGKILL)
        wait_for(
            lambda: site.postgres.rows(
                "SELECT 1 FROM notifications_outage WHERE worker_id IS NOT NULL"
            )
        )
        site.postgres.rows(
            "UPDATE notifications_outage SET since = since - interval '1 min' RETURNING id"
        )
        wait_for(
            lambda: {"Worker dead · Main site", "Camera blind · Main site"} <= set(hook.titles)
        )
    assert "canary" not in "".join(process.output for process in site.running)
