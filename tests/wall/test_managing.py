"""Review, reports, uploads and the API's reference, in the browser."""

import http.client
from datetime import timedelta

import pypdfium2
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.accounts.models import Role
from dashboard.incidents import handling
from dashboard.incidents.models import Incident, Review
from dashboard.uploads.models import Upload
from tests.support import browser
from tests.support.figures import observed, raised
from tests.support.room import jpeg

pytestmark = pytest.mark.slow


@pytest.fixture
def page(room):
    return room.page_of("maria", Role.MANAGER)


def add_incidents(camera, count):
    """Newest first."""
    now, picture = timezone.now(), jpeg()
    return [raised(camera, now - timedelta(seconds=n), snapshot=picture) for n in range(count)]


def reviews():
    return list(Incident.objects.values_list("review", flat=True))


def test_fifty_incidents_take_fifty_keys(page, gate):
    add_incidents(gate, 51)
    page.goto("/review/")
    expect(page.get_by_role("img", name="Snapshot")).to_have_js_property("naturalWidth", 384)
    for number in range(50):
        page.wait_for_function(f"() => position.textContent === '{number + 1} / 50'")
        page.keyboard.press("cfe"[number % 3])
    expect(page.get_by_role("link", name="Next batch")).to_be_focused()
    assert reviews() == [*(["confirmed", "false", "exempt"] * 17)[:50], "unreviewed"]
    page.keyboard.press("Enter")
    expect(page.locator("#position")).to_have_text("1 / 1")
    expect(page.get_by_role("article")).to_contain_text("34% false, of 50 reviewed")


def test_notes_undo_a_colleagues_review_and_a_lost_connection(page, gate):
    first, second, _ = add_incidents(gate, 3)
    page.goto("/review/")
    news, position = page.get_by_role("status"), page.locator("#position")
    expect(position).to_have_text("1 / 3")
    page.keyboard.type("ncovered by a fence\ne")
    expect(position).to_have_text("2 / 3")
    assert first.notes.get().text == "covered by a fence"
    handling.review(second, "ben", Review.CONFIRMED)
    page.keyboard.press("f")
    expect(news).to_contain_text("Their review stands")
    page.keyboard.press("u")
    expect(position).to_have_text("1 / 3")
    page.context.set_offline(True)
    page.keyboard.press("c")
    expect(news).to_contain_text("not saved")
    expect(position).to_have_text("1 / 3")
    assert reviews() == ["unreviewed", "confirmed", "unreviewed"]


def test_a_filtered_list_is_judged_in_bulk_and_that_is_undone(room, page, gate):
    add_incidents(gate, 3)
    raised(room.camera("Yard"), timezone.now() - timedelta(hours=1))
    page.goto("/incidents/")
    page.get_by_label("Camera", exact=True).select_option(label="Gate (North)")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_role("row")).to_have_count(4)
    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Exempt").click()
    expect(page.get_by_role("status")).to_have_text("Marked as “Exempt”: 3.")
    assert f"camera={gate.pk}" in page.url
    assert reviews() == ["exempt"] * 3 + ["unreviewed"]
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("Marked as “Unreviewed”: 3.")


def test_a_report_leads_to_its_pdf_and_to_its_incidents(page, gate):
    observed(gate, timezone.now(), person=4, helmet_worn=3, helmet_missing=1)
    handling.review(add_incidents(gate, 2)[0], "maria", Review.CONFIRMED)
    page.goto("/")
    browser.go(page, "Reports", "Last 30 days")
    expect(page.locator(".figure")).to_contain_text(["75.0%", "0.250", "1"])
    page.get_by_role("img", name="Hot spots").scroll_into_view_if_needed()
    expect(page.get_by_role("img", name="Hot spots")).to_have_js_property("naturalWidth", 640)
    with page.expect_download() as download:
        browser.go(page, "PDF")
    assert (
        "75.0%" in pypdfium2.PdfDocument(download.value.path())[0].get_textpage().get_text_range()
    )
    browser.go(page, "No helmet")
    expect(page.get_by_role("heading", level=1)).to_have_text("Incidents 2")


def test_uploads_show_their_progress_and_one_too_large_is_never_sent(page, tmp_path):
    (tmp_path / "small.jpg").write_bytes(jpeg() + bytes(5 * 2**20))
    with (tmp_path / "large.mp4").open("wb") as file:
        file.truncate(2**30 + 1)
    page.goto("/uploads/")
    page.get_by_label("Photos or videos").set_input_files(
        [tmp_path / "large.mp4", tmp_path / "small.jpg"]
    )
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("alert")).to_have_text("large.mp4: The file is larger than 1 GB.")
    expect(row := page.get_by_role("row", name="small.jpg")).to_contain_text("Being checked")
    Upload.objects.update(
        state="checked", percent=40, claimed_until=timezone.now() + timedelta(hours=1)
    )
    expect(row).to_contain_text("40%")
    row.get_by_role("button", name="Cancel").click()
    expect(row).to_contain_text("Cancelled")


@pytest.mark.parametrize(
    ("path", "megabytes"), [("/login/", 5), ("/uploads/", 5), ("/api/v1/analysis", 33)]
)
def test_a_body_past_its_limit_is_refused_before_it_is_sent(room, path, megabytes):
    connection = http.client.HTTPConnection(room.url.removeprefix("http://"), timeout=60)
    connection.request("POST", path, headers={"Content-Length": megabytes * 2**20})
    assert connection.getresponse().status == 413
    connection.close()
    connection.request("POST", path, (bytes(2**20) for _ in range(megabytes)))
    assert connection.getresponse().status == 413
    connection.close()


def test_the_api_reference_works_with_nothing_from_elsewhere(room, page):
    page.goto("/tokens/")
    complaints, requests = [], []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    browser.go(page, "API reference")
    page.get_by_text("Analyse Image").click()
    expect(page.get_by_text("Nothing of it is kept")).to_be_visible()
    assert complaints == []
    assert all(url.startswith((room.url, "data:")) for url in requests)
