"""Chromium, and the steps that a person takes in it."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.processes import program, wait_for

USERNAME, PASSWORD = "admin", "scaffold-lantern-42"
DEADLINE_MS = 90_000


@contextmanager
def chromium():
    executable = program("chromium")
    expect.set_options(timeout=DEADLINE_MS)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page(has_touch=True)
        page.set_viewport_size({"width": 1440, "height": 860})
        page.set_default_timeout(DEADLINE_MS)
        yield page


def setup_link(server):
    def printed():
        assert server.popen.poll() is None, server.output
        return re.search(r"http://\S+/setup/\S+", server.output)

    return wait_for(printed, 120)[0]


def create_admin(page, link):
    page.goto(link)
    page.get_by_label("Username").fill(USERNAME)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()
    expect(page.get_by_role("heading", name="Live")).to_be_visible()


def go(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).click()


def add_camera(page, name, address, also_require=()):
    go(page, "Cameras", "Add a camera")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Address").fill(address)
    for label in also_require:
        page.get_by_label(label).check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(tile(page, name)).to_be_visible()


def tile(page, name):
    return page.locator(".tile").filter(has=page.get_by_role("heading", name=name, exact=True))


def cards(page, kind, camera=""):
    return page.locator(f".card[data-kind={kind}]").filter(has_text=camera)
