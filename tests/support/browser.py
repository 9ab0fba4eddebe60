"""Chromium, and the steps that a person takes in it."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.processes import program, wait_for

USERNAME, PASSWORD = "admin", "scaffold-lantern-42"
DEADLINE_MS = 90_000
DESKTOP, PHONE = {"width": 1440, "height": 860}, {"width": 390, "height": 800}


@contextmanager
def launched():
    executable = program("chromium")
    expect.set_options(timeout=DEADLINE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


def new_page(browser, **options):
    """With cookies of its own, as in another person's browser."""
    page = browser.new_page(**{"has_touch": True, "viewport": DESKTOP} | options)
    page.set_default_timeout(DEADLINE_MS)
    return page


@contextmanager
def chromium():
    with launched() as browser:
        yield new_page(browser)


def setup_link(server):
    def printed():
        assert server.popen.poll() is None, server.output
        return re.search(r"https?://\S+/setup/\S+", server.output)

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
        page.get_by_role("link", name=name, exact=True).first.click()


def add_camera(page, name, address, also_require=()):
    go(page, "Cameras", "Add a camera")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Address").fill(address)
    for label in also_require:
        page.get_by_label(label).check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(tile(page, name)).to_be_visible()


def add_contact(page, name, address, also=(), without=()):
    go(page, "Notifications", "Add a contact")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Address").fill(address)
    for label in (*also, *without):
        page.get_by_label(label).set_checked(label in also)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_have_text(f"Saved {name}.")


def tile(page, name):
    return page.locator(".tile").filter(has=page.get_by_role("heading", name=name, exact=True))


def cards(page, kind, camera=""):
    return page.locator(f".card[data-kind={kind}]").filter(has_text=camera)
