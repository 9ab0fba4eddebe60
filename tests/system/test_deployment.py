"""The files in deploy/, run by the real Caddy and Prometheus."""

import shutil

import httpx
import pytest
from playwright.sync_api import expect

from dashboard.weights.types import MOST_WEIGHTS_BYTES
from detector.video import demo
from tests.support import browser
from tests.support.embedded import Server
from tests.support.footage import write_video
from tests.support.processes import (
    ROOT,
    Process,
    clean_environment,
    free_port,
    listens,
    program,
    wait_for,
)
from tests.support.weights import altered

pytestmark = pytest.mark.slow


def caddy(folder, port, server):
    local = f"admin off\ndefault_bind 127.0.0.1\nhttp_port {free_port()}"
    (folder / "Caddyfile").write_text(
        (ROOT / "deploy/Caddyfile").read_text().replace("admin off", local)
    )
    places = {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder, "UPSTREAM": server.url}
    environment = clean_environment(SITESAFETY_URL=f"https://localhost:{port}", **places)
    return Process([program("caddy"), "run"], folder / "caddy.log", cwd=folder, env=environment)


def prometheus(folder, port, target):
    shutil.copy(ROOT / "deploy/alerts.yml", folder)
    config = (ROOT / "deploy/prometheus.yml").read_text().replace("safety.example.com", target)
    config = config.replace("the value of SITESAFETY_METRICS_TOKEN", "secret").replace("15s", "2s")
    trust = f"    tls_config: {{ca_file: {folder}/caddy/pki/authorities/local/root.crt}}\n"
    (folder / "prometheus.yml").write_text(f"{config}{trust}global: {{evaluation_interval: 1s}}\n")
    command = [program("prometheus"), f"--web.listen-address=127.0.0.1:{port}"]
    return Process(command, folder / "prometheus.log", cwd=folder)


def test_behind_tls_the_wall_is_live_weights_are_switched_and_a_blind_camera_alerts(
    tmp_path, runtime
):
    tls, port, weights = free_port(), free_port(), altered()
    settings = {"SITESAFETY_URL": f"https://localhost:{tls}", "SITESAFETY_METRICS_TOKEN": "secret"}
    video = write_video(
        tmp_path / "a.mp4", [demo.with_clock(demo.yard(0), n / 10) for n in range(30)]
    )
    cameras = "--camera", video, "--camera", f"rtsp://127.0.0.1:{free_port()}/dead"
    with Server(tmp_path, *cameras, **settings) as server, caddy(tmp_path, tls, server):
        link = browser.setup_link(server)
        wait_for(lambda: listens(tls) and list(tmp_path.glob("caddy/certificates/**/*.crt")))
        with prometheus(tmp_path, port, f"localhost:{tls}"), browser.launched() as chromium:
            browser.create_admin(page := browser.new_page(chromium, ignore_https_errors=True), link)
            expect(browser.cards(page, "no_helmet").first).to_be_visible()
            assert all(cookie["secure"] for cookie in page.context.cookies())
            assert httpx.get(f"{server.url}/readyz").status_code == 200
            assert httpx.get(f"{server.url}/login/").headers["Location"].startswith("https://")

            inference = server.child_with("libopenvino")
            browser.go(page, "System", "Models")
            assert (
                4 * 2**20 < len(weights) < MOST_WEIGHTS_BYTES
            )  # past the usual limit of a request
            file = {
                "name": "night.safetensors",
                "mimeType": "application/octet-stream",
                "buffer": weights,
            }
            page.get_by_label("Weights", exact=True).set_input_files(file)
            page.get_by_role("button", name="Upload weights").click()
            for button, row in (("Activate night", "night"), ("Roll back", "Installed weights")):
                page.get_by_role("button", name=button).click(timeout=300_000)
                expect(page.get_by_role("row", name=row).first).to_contain_text(
                    "Workers on it: 1 of 1"
                )
            assert server.output.count("Analysing with the weights") == 2
            assert inference.is_running()
            assert server.incidents().count(("no_helmet", "live")) == 1

            def alerts():
                found = httpx.get(f"http://127.0.0.1:{port}/api/v1/alerts").json()["data"]["alerts"]
                return [
                    alert["labels"]["alertname"] for alert in found if alert["labels"].get("site")
                ]

            wait_for(lambda: alerts() == ["CameraBlind"])
