import json
import logging
import re
import time
from datetime import timedelta
from uuid import uuid7

import pytest
from django.db.models import F
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from dashboard.cameras import leases
from dashboard.cameras.models import Camera, Worker
from dashboard.cameras.types import Health
from dashboard.incidents.store import store
from dashboard.notifications import outbox
from dashboard.notifications.models import Notification
from detector.vocabulary import Kind
from sitesafety.celery import Scheduler, app
from sitesafety.logs import JsonLines
from sitesafety.worker.messages import Progress
from sitesafety.worker.reporter import Reporter
from tests.support.processes import ROOT, free_port
from tests.support.records import add_contact, finding

NAME = 'Gate "1"\\'
HOUR = timedelta(hours=1)


@pytest.fixture
def working(camera, settings):
    settings.METRICS_TOKEN, settings.REDIS_URL = "secret", f"redis://127.0.0.1:{free_port()}"
    Camera.objects.update(name=NAME)
    add_contact(camera.site, "Foreman")
    reporter, progress = (
        Reporter(uuid7()),
        Progress("CPU (test)", "abc", "", (), False, (50, 2.0, 0.04), {}, {}),
    )
    store(
        record := finding(camera, kind=Kind.FALL, raised_at=timezone.now() - timedelta(seconds=7))
    )
    reporter.note_alert(record)
    for _ in range(2):
        health = {camera.pk: Health(time.monotonic(), "", frames=(100, 90))}
        leases.tick(reporter.about(progress, health, spooled=3), health)


def scraped(client):
    text = client.get("/metrics", headers={"Authorization": "Bearer secret"}).text
    samples = [
        sample for family in text_string_to_metric_families(text) for sample in family.samples
    ]
    assert {sample.labels.get("camera", NAME) for sample in samples} == {NAME}
    return {s.name.removeprefix("sitesafety_") + s.labels.get("le", ""): s.value for s in samples}


def test_probes_need_no_login_and_a_missing_redis_takes_no_page_away(client, working):
    assert client.get("/healthz").status_code == 200
    ready = client.get("/readyz")
    assert (ready.status_code, ready.json()) == (200, {"database": True, "redis": False})


@pytest.mark.parametrize(
    ("token", "given", "status"), [("", "Bearer ", 404), ("a", "", 401), ("a", "Bearer b", 401)]
)
def test_metrics_are_behind_their_token_also_for_admins(
    admin_client, settings, token, given, status
):
    settings.METRICS_TOKEN = token
    assert admin_client.get("/metrics", headers={"Authorization": given}).status_code == status


def test_metrics_tell_of_frames_inference_alerts_the_outbox_and_the_disk(client, working):
    found = scraped(client)
    wanted = {
        "camera_live": 1,
        "camera_frames_decoded_total": 100,
        "camera_frames_analysed_total": 90,
        "inference_seconds_sum": 2,
        "alert_delay_seconds_bucket5.0": 0,
        "alert_delay_seconds_bucket300.0": 1,
        "worker_spooled_records": 3,
        "outbox_waiting": 1,
        "redis_up": 0,
    }
    assert {name: found[name] for name in wanted} == wanted
    assert (found["outbox_oldest_seconds"] >= 7, found["disk_free_bytes"] > 0) == (True, True)
    for name in re.findall(r"sitesafety_(\w+)", (ROOT / "deploy/alerts.yml").read_text()):
        assert any(each.startswith(name) for each in found), name


@pytest.mark.parametrize("shift", [-HOUR, HOUR], ids=["time passes", "the clock is set back"])
def test_a_dead_worker_and_its_camera_never_look_alive(admin_client, working, shift):
    assert "1 / 1" in admin_client.get("/status/").text
    Worker.objects.update(seen_at=F("seen_at") + shift)
    Camera.objects.update(**{name: F(name) + shift for name in ("leased_until", "analysed_at")})
    found, page = scraped(admin_client), admin_client.get("/status/").text
    assert (found["camera_live"], found["worker_up"]) == (0, 0)
    assert found["camera_frame_age_seconds"] > 3000
    assert ("0 / 1" in page, "Worker dead" in page, "CPU (test)" in page) == (True, True, True)


@pytest.mark.parametrize(("attempts", "shift"), [(0, timedelta(minutes=2)), (3, HOUR)])
def test_a_clock_that_is_set_back_holds_up_no_notification(working, attempts, shift):
    claimed_until = timezone.now() + shift if attempts else None
    Notification.objects.update(
        due_at=F("due_at") + shift, attempts=attempts, claimed_until=claimed_until
    )
    assert len(outbox.claim([])) == 1


def test_beat_goes_on_when_the_clock_is_set_back(monkeypatch):
    scheduler, sent = Scheduler(app), []
    monkeypatch.setattr(scheduler, "apply_entry", lambda entry, **_: sent.append(entry.task))
    scheduler.tick()
    monkeypatch.setattr(app, "now", lambda: timezone.now() - HOUR)
    for _ in range(4):
        scheduler.tick()
    assert sorted(sent) == ["sweep", "tidy"]


def test_a_log_line_is_one_object_whatever_its_text():
    record = logging.makeLogRecord(
        {"msg": "a\n%s", "args": ('"b"',), "levelname": "INFO", "camera": 3}
    )
    (line,) = JsonLines().format(record).splitlines()
    assert json.loads(line).items() >= {"message": 'a\n"b"', "level": "info", "camera": 3}.items()
