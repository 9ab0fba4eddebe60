"""How long an admin waits: for a change to take hold, a dead camera to show, a test, imports and pages.

python -m benchmarks.admin. Exits with 1 if a target is missed.
"""

import json
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from detector.video import demo
from tests.support import browser
from tests.support.cameras import RtspCamera
from tests.support.embedded import Server
from tests.support.footage import write_video
from tests.support.services import MediaMtx

TARGETS = {"change_worst_s": 2, "offline_worst_s": 15, "slowest_page_16_s": 0.3}
PAGES = (
    "/",
    "/cameras/",
    "/cameras/1/zones/",
    "/cameras/1/health/",
    "/cameras/export/",
    "/audit/",
    "/sites/1/privacy/",
)
MASK = {
    "name": "Mask",
    "kind": "mask",
    "outline": "0,0 50,0 50,50 0,50",
    "periods-TOTAL_FORMS": "0",
    "periods-INITIAL_FORMS": "0",
}
IS_MASKED = """wanted => {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d");
  pixel.drawImage(document.querySelector(".tile canvas"), -100, -100);
  return pixel.getImageData(0, 0, 1, 1).data[2] < 60 === wanted;
}"""


def seconds(step: Callable[[], object]) -> float:
    began_s = time.monotonic()
    step()
    return round(time.monotonic() - began_s, 2)


def await_state(page: Page, state: str) -> None:
    page.locator(f".tile[data-state={state}]").wait_for()


def change_worst_s(page: Page, url: str) -> float:
    """From saving or removing a mask until the live tile shows that."""
    token, delays = (
        {"csrfmiddlewaretoken": page.locator("[name=csrfmiddlewaretoken]").first.input_value()},
        [],
    )
    for zone in range(1, 6):
        for path, masked in (("cameras/1/zones/add", True), (f"zones/{zone}/remove", False)):
            page.request.post(f"{url}/{path}/", form={**MASK, **token}, max_redirects=0)
            delays.append(seconds(partial(page.wait_for_function, IS_MASKED, arg=masked)))
    return max(delays)


def offline_worst_s(page: Page, camera_server: MediaMtx) -> float:
    """The server keeps the connection and says nothing more."""
    delays = []
    for _ in range(3):
        camera_server.popen.send_signal(signal.SIGSTOP)
        delays.append(seconds(partial(await_state, page, "offline")))
        camera_server.popen.send_signal(signal.SIGCONT)
        await_state(page, "live")
    return max(delays)


def test_s(page: Page) -> float:
    browser.go(page, "Cameras", "Edit Yard")
    page.get_by_role("button", name="Test").click()
    return seconds(page.locator("#test-still").wait_for)


def with_cameras(page: Page, url: str, sheet: Path, count: int) -> dict[str, float]:
    rows = (f"{count} {n},rtsp://127.0.0.1/stream{n},viewer,secret,no" for n in range(count))
    sheet.write_text("\n".join(["name,address,username,password,enabled", *rows]))
    browser.go(page, "Cameras", "Import")
    page.get_by_label("CSV file").set_input_files(sheet)
    return {
        f"preview_{count}_s": seconds(page.get_by_role("button", name="Preview").click),
        f"import_{count}_s": seconds(page.get_by_role("button", name=f"Import {count}").click),
        f"slowest_page_{count}_s": max(
            seconds(partial(page.request.get, url + path)) for path in PAGES
        ),
    }


def measure(folder: Path) -> dict[str, float]:
    video = write_video(
        folder / "yard.mp4", [demo.with_clock(demo.yard(0), n / 10) for n in range(30)]
    )
    with (
        MediaMtx(folder, readTimeout="60s", writeTimeout="60s") as cameras,
        RtspCamera(video, cameras.url("yard")),
        Server(folder) as server,
        browser.chromium() as page,
    ):
        browser.create_admin(page, browser.setup_link(server))
        browser.add_camera(page, "Yard", cameras.url("yard"))
        await_state(page, "live")
        result = {
            "change_worst_s": change_worst_s(page, server.url),
            "offline_worst_s": offline_worst_s(page, cameras),
            "test_s": test_s(page),
        }
        for count in (16, 1000):
            result |= with_cameras(page, server.url, folder / "cameras.csv", count)
        return result


def main() -> None:
    with TemporaryDirectory() as folder:
        print(json.dumps(result := measure(Path(folder))))
    sys.exit(any(result[name] > target for name, target in TARGETS.items()))


if __name__ == "__main__":
    main()
