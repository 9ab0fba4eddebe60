import csv
import io
import re
from dataclasses import replace
from datetime import date, timedelta
from html import unescape

import numpy as np
import openpyxl
import pypdfium2
import pytest
from django.utils import timezone
from PIL import Image

from dashboard.audit.models import Entry
from dashboard.cameras.models import Camera
from dashboard.reports import hotspots, mailing
from dashboard.reports.days import Days
from dashboard.reports.models import Subscription
from detector import drawing
from sitesafety.environment import mailer
from tests.support.figures import local, raised
from tests.support.receivers import MailServer

AWKWARD = ['=HYPERLINK("x")', "#panic() <b>$*_", "北门吊装区"]


def page_rows(html):
    tables = re.findall(r'(?s)<table class="numbers">.*?<tbody>(.*?)</tbody>', html)
    rows = re.findall(r"<tr>(.*?)</tr>", "".join(tables))
    return [
        [unescape(re.sub("<.*?>", "", c)) for c in re.findall("<t[hd].*?</t[hd]>", r)] for r in rows
    ]


def pdf_text(content):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))


def as_values(cells):
    def value(cell):
        text = "" if cell in (None, "\N{EN DASH}") else str(cell)
        if wait := re.fullmatch(r"(?:(\d+) min )?(\d+) s", text):
            return 60 * int(wait[1] or 0) + int(wait[2])
        return float(text.strip("%")) if re.fullmatch(r"[+-]?[\d.]+%?", text) else text

    return tuple(v for v in map(value, cells) if v != "")


def test_the_page_and_all_three_files_agree_to_the_number(owner, week):
    shown = page_rows(owner.get("/reports/", week.query).text)
    assert [
        "Gate",
        "85.7%",
        "14.00",
        "86.6%",
        "+16.6",
        "3",
        "0.214",
        "0",
        "0.000",
        "1",
        "1",
    ] in shown
    assert ["Pit", "Not monitored", *"\N{EN DASH}" * 9] in shown
    assert ["2026-06-10 19:00:00", "Fall", "Yard", "Confirmed", "8 s"] in shown
    assert len(shown) == 2 + 7 + 1 + 2 + 3 + 3 + 2 + 7

    files = {
        s: owner.get(f"/reports/report.{s}", week.query).content for s in ("csv", "xlsx", "pdf")
    }
    in_csv = set(map(as_values, csv.reader(io.StringIO(files["csv"].decode("utf-8-sig")))))
    sheets = openpyxl.load_workbook(io.BytesIO(files["xlsx"]))
    in_xlsx = {as_values(row) for sheet in sheets for row in sheet.values}
    in_pdf = "".join(pdf_text(files["pdf"]).split())
    for row in shown:
        assert as_values(row) in in_csv & in_xlsx
        assert "".join("".join(row).split()) in in_pdf
    assert not re.search("anna|maria", in_pdf + str(in_csv))
    assert Entry.objects.filter(action="exported", username="owner").count() == 3


def test_names_stay_text_and_chinese_is_embedded(owner, week, settings):
    for camera, name in zip(Camera.objects.all(), AWKWARD, strict=True):
        Camera.objects.filter(pk=camera.pk).update(name=name)
    owner.cookies[settings.LANGUAGE_COOKIE_NAME] = "zh-hans"
    assert "<b>" not in owner.get("/reports/", week.query).text
    assert '"\'=HYPERLINK(""x"")",85.7' in owner.get("/reports/report.csv", week.query).text
    book = openpyxl.load_workbook(io.BytesIO(owner.get("/reports/report.xlsx", week.query).content))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value in AWKWARD} == {"s"}
    pdf = owner.get("/reports/report.pdf", week.query).content
    assert all(text in pdf_text(pdf) for text in (*AWKWARD, "安全报告", "未监控"))
    assert re.search(rb"[A-Z]{6}\+DroidSansFallback", pdf)


@pytest.mark.parametrize("suffix", ["", "report.pdf", "report.xlsx", "report.csv"])
def test_a_site_with_nothing_is_not_monitored_and_never_safe(owner, suffix):
    response = owner.get(f"/reports/{suffix}")
    assert response.status_code == 200
    if not suffix.endswith("xlsx"):
        text = pdf_text(response.content) if suffix.endswith("pdf") else response.text
        assert "Not monitored" in text
        assert "100.0" not in text
        assert "No fall was seen" not in text


@pytest.mark.parametrize(
    "query",
    [
        "first_day=2026-06-09&last_day=2026-06-08",
        "first_day=2024-01-01&last_day=2026-01-01",
        "first_day=2998-01-01",
        "first_day=0001-01-01",
        "last_day=8.6.2026",
        "site=999",
        "origin=trial",
    ],
)
def test_what_cannot_be_reported_gets_a_message(owner, query):
    assert 'role="alert"' in owner.get(f"/reports/report.pdf?{query}", follow=True).text


def test_the_hot_spot_map_glows_where_people_stood_and_shows_neither_them_nor_a_new_mask(
    week, camera
):
    for number in range(5):
        picture = np.full((360, 640, 3), 200, np.uint8)
        picture[20:100, 100 * number : 100 * number + 60] = 0  # somebody, elsewhere each time
        at, jpeg = local(week.site, f"2026-07-01 10:0{number}"), drawing.jpeg(picture)
        raised(camera, at, review="confirmed", spot=[0.7, 0.3, 0.8, 0.5], snapshot=jpeg)
    raised(camera, at, review="false", spot=[0.2, 0.3, 0.3, 0.5], snapshot=b"")
    camera.zones.create(name="Door", kind="mask", outline=[[0, 0.8], [1, 0.8], [1, 1], [0, 1]])
    day = replace(week, days=Days.ending(date(2026, 7, 1), 1))
    shown = np.asarray(Image.open(io.BytesIO(hotspots.jpeg(day, camera))), int)
    assert shown[180, 480, 0] - shown[180, 480, 2] > 100
    assert np.ptp(shown[:100]) < 10
    assert np.ptp(shown[170:190, 150:170]) < 10
    assert shown[300:].max() < 10


@pytest.fixture
def mail(settings):
    with MailServer(failures=1) as server:
        settings.SMTP_URL = f"smtp://127.0.0.1:{server.port}"
        settings.MAILERS, settings.DEFAULT_FROM_EMAIL = (
            {"default": mailer(settings.SMTP_URL)},
            "a@b.test",
        )
        yield server


def test_a_weekly_report_is_mailed_once_after_a_failure_and_a_missed_one_follows(
    owner, week, site, mail, monkeypatch
):
    def run_at(text):
        monkeypatch.setattr(timezone, "now", lambda: local(site, text))
        mailing.send_due()
        return [message["Subject"] for message in mail.received]

    typed = {"site": site.pk, "every": "week", "language": "en"}
    owner.post("/subscriptions/", typed | {"recipients": '"Li, W" <li@example.com>; b@example.com'})
    made = Subscription.objects.get()
    assert (made.recipients, made.next_day.weekday()) == (["li@example.com", "b@example.com"], 0)
    assert timedelta() < made.next_day - site.today <= timedelta(days=7)
    Subscription.objects.update(next_day=date(2026, 6, 15), not_before=local(site, "2026-06-01"))

    assert (
        run_at("2026-06-15 05:59") == run_at("2026-06-15 06:00") == run_at("2026-06-15 06:05") == []
    )
    assert "Failing" in owner.get("/subscriptions/").text
    first = "Safety report · North · 2026-06-08 to 2026-06-14"
    assert run_at("2026-06-15 06:11") == run_at("2026-06-15 07:00") == [first]
    files = {
        part.get_filename(): part.get_content() for part in mail.received[0].iter_attachments()
    }
    assert "86.6%" in pdf_text(files["north-2026-06-08-2026-06-14.pdf"])
    assert len(files) == 3
    assert "Compliance: 90.0%" in mail.received[0].get_body().get_content()
    assert run_at("2026-07-02 12:00")[-1].endswith("2026-06-21")
    assert run_at("2026-07-02 12:01")[-1].endswith("2026-06-28")
    assert len(run_at("2026-07-02 12:02")) == 3


@pytest.mark.parametrize("recipients", ["nobody", "a@example.com\nBcc: b@example.com", " , "])
def test_bad_recipients_are_refused(owner, site, mail, recipients):
    typed = {"site": site.pk, "every": "day", "language": "en", "recipients": recipients}
    assert "errorlist" in owner.post("/subscriptions/", typed).text
    assert not Subscription.objects.exists()
