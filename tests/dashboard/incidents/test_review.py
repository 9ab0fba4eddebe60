import csv
import io
from datetime import datetime, time, timedelta

import openpyxl
import pytest
from django.utils import timezone

from dashboard.incidents import exports, handling
from dashboard.incidents.models import Incident, Review
from tests.support.figures import local, raised
from tests.support.records import add_camera, downloaded

JSON = {"Accept": "application/json"}


def decide(client, review, *incidents, **options):
    fields = {"review": review, "incident": [incident.pk for incident in incidents]}
    return client.post("/review/decide/", fields, **options)


def states():
    return list(Incident.objects.order_by("raised_at").values_list("review", "status"))


def test_the_first_review_stands_until_it_is_undone(owner, incident):
    statuses = [decide(owner, r, incident, headers=JSON).status_code for r in ("exempt", "false")]
    assert (statuses, states()) == ([204, 409], [("exempt", "resolved")])
    decide(owner, "unreviewed", incident)
    assert states() == [("unreviewed", "new")]


def test_undo_restores_what_people_had_done_before(camera):
    now = timezone.now()
    taken, closed = raised(camera, now, answered_s=1), raised(camera, now + timedelta(seconds=1))
    handling.resolve(closed, "anna")
    for incident in (taken, closed):
        handling.review(incident, "maria", Review.FALSE)
        handling.undo_review(incident, "maria")
    assert states() == [("unreviewed", "acknowledged"), ("unreviewed", "resolved")]


def test_a_bulk_review_closes_no_open_fall_and_can_be_undone(owner, camera):
    now = timezone.now()
    kinds = [("no_helmet", None), ("fall", None), ("no_belt", "confirmed")]
    chosen = [raised(camera, now + timedelta(seconds=n), *each) for n, each in enumerate(kinds)]
    page = decide(owner, "false", *chosen, follow=True).text
    assert "“False”: 1. Left as they were: 2." in page
    assert [review for review, _ in states()] == ["false", "unreviewed", "confirmed"]
    assert owner.session["undo"] == [str(chosen[0].pk)]


def test_a_decision_leads_back_only_to_this_site(owner, incident):
    fields = {"review": "false", "incident": incident.pk, "next": "//elsewhere.invalid/"}
    assert owner.post("/review/decide/", fields).url == "/incidents/"


@pytest.mark.parametrize(
    "query",
    [
        "zone=Deck",
        "shift=Night",
        "kind=no_belt",
        "review=exempt",
        "status=resolved",
        "held=1",
        "first_day=2026-06-09",
        "first_day=2026-06-09&last_day=2026-06-09",
    ],
)
def test_each_filter_lives_in_the_url(owner, site, camera, query):
    site.shifts.create(name="Night", days=[0], start=time(22), end=time(6))
    raised(camera, local(site, "2026-06-08 12:00"))
    wanted = raised(camera, local(site, "2026-06-09 00:00"), "no_belt", "exempt", zone="Deck")
    handling.hold(wanted, "maria", wanted=True)
    assert owner.get(f"/incidents/?{query}").context["page"].items == [wanted]


@pytest.mark.parametrize("query", ["cursor=x", "cursor=" + "9" * 30 + "_0", "zone=%00", "camera=x"])
def test_a_filter_that_makes_no_sense_says_so(owner, incident, query):
    for path in ("/incidents/", "/review/", "/incidents/export.csv"):
        page = owner.get(f"{path}?{query}", follow=True).text
        assert 'role="alert"' in page
        assert str(incident.pk) not in page


def test_origins_never_mix_and_the_demo_shows_while_it_is_alone(owner, site):
    def listed(query=""):
        return [i.origin for i in owner.get(f"/incidents/?{query}").context["page"].items]

    demo = add_camera("Demo", site, is_demo=True)
    for origin in ("live", "trial", "upload", "demo"):
        raised(demo, timezone.now(), origin=origin)
    assert listed() == ["demo"]
    add_camera("Gate", site)
    assert (listed(), listed("origin=upload"), listed(f"camera={demo.pk}")) == (
        ["live"],
        ["upload"],
        ["demo"],
    )


def test_the_queue_shows_the_record_of_each_rule(owner, camera):
    for review in ("false", "confirmed", "confirmed", "exempt", None):
        raised(camera, timezone.now(), review=review, rule={"zone": "Deck"})
    page = owner.get("/review/").text
    assert page.count("<article") == 1
    assert "Deck · 25% false, of 4 reviewed in 30 days" in page


def test_exports_stream_every_row_once_in_site_time_and_as_text(owner, site, camera, monkeypatch):
    monkeypatch.setattr(exports, "AT_ONCE", 2)
    at = local(site, "2026-06-08 12:00")
    ids = {str(raised(camera, at, zone="=1+1").pk) for _ in range(5)}
    chunks = downloaded(owner.get("/incidents/export.csv"))
    rows = list(csv.DictReader(io.StringIO(b"".join(chunks).decode("utf-8-sig"))))
    assert (len(chunks), len(rows), {row["id"] for row in rows}) == (4, 5, ids)
    wanted = {"zone": "'=1+1", "raised_at": "2026-06-08 12:00:00", "utc_offset_h": "2.0"}
    assert wanted.items() <= rows[0].items()

    book = io.BytesIO(b"".join(downloaded(owner.get("/incidents/export.xlsx"))))
    heading, first, *others = openpyxl.load_workbook(book).active
    cells = {
        name.value: (cell.value, cell.data_type) for name, cell in zip(heading, first, strict=True)
    }
    assert (cells["zone"], len(others)) == (("=1+1", "s"), 4)
    assert cells["raised_at"][0] == datetime.fromisoformat("2026-06-08 12:00")

    monkeypatch.setattr(exports, "MOST_IN_WORKBOOK", 4)
    assert "export CSV" in owner.get("/incidents/export.xlsx", follow=True).text


def test_the_filter_shows_what_was_chosen_as_text(owner, camera):
    page = owner.get("/incidents/", {"camera": camera.pk, "zone": '"><i>'}).text
    assert f'<option value="{camera.pk}" selected>Gate (North)</option>' in page
    assert '<option value="&quot;&gt;&lt;i&gt;" selected>' in page
