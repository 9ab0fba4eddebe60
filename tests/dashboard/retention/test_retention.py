import io
import json
import shutil
import subprocess
from datetime import timedelta
from uuid import uuid7
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.utils import timezone

from dashboard.cameras.models import Spell
from dashboard.incidents import disk, handling
from dashboard.incidents.models import Incident
from dashboard.incidents.store import store_clip
from dashboard.incidents.types import ClipRecord
from dashboard.live import state
from dashboard.notifications.models import Notification
from dashboard.reports.days import Days
from dashboard.reports.report import Report
from dashboard.retention import pictures
from dashboard.retention.models import Round
from dashboard.retention.rounds import delete_what_is_due
from dashboard.sites.models import Site
from sitesafety.environment import gigabytes
from tests.support.figures import observed, raised, was_live
from tests.support.records import add_contact


def aged(camera, days, *sharing, **fields):
    """With 100 bytes of snapshot and 900 of clip."""
    at = timezone.now() - timedelta(days=days)
    incident = raised(camera, at, snapshot=b"s" * 100, **fields)
    store_clip(ClipRecord(uuid7(), (incident.pk, *sharing), at, b"c" * 900))
    return Incident.objects.get(pk=incident.pk)


def evidence(*incidents):
    rows = [Incident.objects.get(pk=incident.pk) for incident in incidents]
    return [(bool(row.snapshot), bool(row.clip)) for row in rows]


def files(media):
    return sorted(path.suffix for path in media.rglob("*.*"))


def test_pictures_and_statistics_go_on_their_own_clocks(site, camera, media):
    Site.objects.update(keep_statistics_days=100)
    fresh, older, oldest = (aged(camera, days) for days in (29, 31, 102))
    for incident in (older, oldest):
        observed(camera, incident.raised_at, person=1)
        was_live(camera, incident.raised_at, incident.raised_at + timedelta(hours=1))
    days = Days.ending(site.today, 200)
    assert Report(site, days).overall.unreviewed == 3
    delete_what_is_due()
    assert evidence(fresh, older) == [(True, True), (False, False)]
    assert files(media) == [".jpg", ".mp4"]
    figures = Report(site, days).overall
    assert (figures.unreviewed, figures.person_hours, Spell.objects.count()) == (2, 1, 1)


@pytest.mark.parametrize("at_once", [1, 1000])
def test_over_the_ceiling_the_oldest_go_first_and_held_ones_do_not_count(
    camera, settings, monkeypatch, at_once
):
    monkeypatch.setattr(pictures, "MOST_AT_ONCE", at_once)
    settings.MEDIA_LIMIT_BYTES = 2000
    incidents = [aged(camera, days) for days in (1, 5, 2, 4, 3)]
    handling.hold(incidents[1], "maria", wanted=True)
    delete_what_is_due()
    assert evidence(*incidents) == [(True, True)] * 3 + [(False, False)] * 2
    assert (pictures.loose_bytes(), pictures.held_bytes()) == (2000, 1000)


def test_a_hold_spares_the_incident_and_a_clip_that_it_shares_until_it_is_released(
    owner, camera, media
):
    Site.objects.update(keep_statistics_days=30)
    other = raised(camera, timezone.now() - timedelta(days=40))
    held = aged(camera, 40, other.pk)
    owner.post(f"/incidents/{held.pk}/hold/")
    delete_what_is_due()
    assert (list(Incident.objects.all()), files(media)) == ([held], [".jpg", ".mp4"])
    owner.post(f"/incidents/{held.pk}/hold/", {"release": ""})
    delete_what_is_due()
    assert (list(Incident.objects.all()), files(media)) == ([], [])


def test_a_bundle_has_the_record_and_checksums_and_tells_of_a_changed_file(owner, camera, tmp_path):
    incident = aged(
        camera, 1, answered_s=4, rule={"zone": "Deck", "version": 3}, model_version="ab-12"
    )
    handling.resolve(incident, "ben", "已处理")

    def record():
        ZipFile(io.BytesIO(owner.get(f"/incidents/{incident.pk}/bundle.zip").content)).extractall(
            tmp_path
        )
        checked = subprocess.check_output(
            ["sha256sum", "-c", "SHA256SUMS"], cwd=tmp_path, text=True
        )
        assert checked.count(": OK") == 3
        return json.loads((tmp_path / "incident.json").read_text())

    found = record()
    assert (found["acknowledged_by"], found["rule"]["version"], found["model_version"]) == (
        "anna",
        3,
        "ab-12",
    )
    assert found["raised_at"] == incident.raised_at.astimezone(camera.site.zone).isoformat()
    assert found["notes"][0]["text"] == "已处理"
    with incident.snapshot.open("wb") as file:
        file.write(b"another")
    assert [file["state"] for file in record()["evidence"].values()] == ["changed", "unchanged"]


def test_an_empty_database_beside_a_full_folder_deletes_nothing(camera, media, settings):
    with transaction.atomic():
        aged(camera, 400)
        transaction.set_rollback(True)
    settings.MEDIA_LIMIT_BYTES = 1
    delete_what_is_due()
    assert files(media) == [".jpg", ".mp4"]


def test_a_restored_database_deletes_nothing_until_an_admin_says_so(admin_client, camera, media):
    incident = aged(camera, 40)
    Round.objects.create(pk=1, number=7)
    with transaction.atomic():  # what the backup lacks
        handling.hold(incident, "maria", wanted=True)
        delete_what_is_due()
        transaction.set_rollback(True)
    for _ in range(3):
        delete_what_is_due()
    assert files(media) == [".jpg", ".mp4"]
    assert "Nothing old is being deleted" in admin_client.get("/").text
    admin_client.post("/storage/")
    delete_what_is_due()
    assert files(media) == []
    assert "Nothing old is being deleted" not in admin_client.get("/").text


def test_with_a_full_disk_the_alarm_arrives_marked_no_clip(
    owner, site, camera, monkeypatch, settings, media
):
    disk.mind_reserve()
    assert (settings.DATA_DIR / "reserve").stat().st_size == disk.RESERVE
    usage = shutil.disk_usage(settings.DATA_DIR)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=0))
    disk.mind_reserve()
    assert not (settings.DATA_DIR / "reserve").exists()

    add_contact(site, "Medic")
    fall = aged(camera, 0, kind="fall")
    assert (state.card(fall)["open"], state.card(fall)["no_clip"], files(media)) == (True, True, [])
    assert Notification.objects.get().incident == fall
    assert "No clip: the disk was full." in owner.get(fall.get_absolute_url()).text


@pytest.mark.parametrize("text", ["0", "-5", "50GB", "1,5", "nan"])
def test_a_mistyped_ceiling_stops_the_start(monkeypatch, text):
    monkeypatch.setenv("LIMIT", text)
    with pytest.raises(SystemExit, match="LIMIT must be a number above 0"):
        gigabytes("LIMIT", 100)
