"""From the form to the incidents, with the worker's part run in this process."""

from datetime import timedelta

import av
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from dashboard import claims
from dashboard.incidents.models import Incident
from dashboard.live import state
from dashboard.notifications.models import Notification
from dashboard.retention.rounds import delete_what_is_due
from dashboard.sites.models import Site
from dashboard.uploads import jobs
from dashboard.uploads.models import OPEN, State, Upload
from dashboard.uploads.types import Outcome
from detector import drawing
from detector.errors import Unreadable
from detector.pipeline import Pipeline
from detector.video import demo
from detector.video.writer import VideoWriter
from sitesafety.worker import recordings
from tests.support.footage import write_video
from tests.support.records import add_contact


@pytest.fixture
def upload(admin_client, media):
    site = Site.objects.first_or_new()
    add_contact(site, "Foreman", topics=["fall", "no_helmet"])

    def upload(name, content):
        fields = {
            "site": site.pk,
            "required_gear": ["helmet"],
            "file": SimpleUploadedFile(name, content),
        }
        assert admin_client.post("/uploads/", fields).status_code == 302
        return Upload.objects.first()

    return upload


def work(runtime, state):
    """Returns the progress that was told."""
    job, percents = jobs.take(state), []
    for message in recordings.carry_out(job, lambda: Pipeline(runtime)):
        if isinstance(message, int):
            percents.append(message)
        elif isinstance(message, Outcome):
            jobs.finish(job, message)
        else:
            jobs.keep(job, message)
            jobs.keep(job, message)
    return percents


def test_a_video_gives_incidents_with_evidence_that_alarm_nobody(
    upload, runtime, tmp_path, media, admin_user
):
    video = write_video(tmp_path / "a.mp4", [demo.yard(1 + n / 10) for n in range(65)])
    made = upload("工地 <b>.mp4", video.read_bytes())
    work(None, State.NEW)
    percents = work(runtime, State.CHECKED)
    assert percents == sorted(percents)
    assert percents[-1] > 90
    made.refresh_from_db()
    assert (made.state, list(media.glob("uploads/*"))) == ("done", [])
    helmet, fall = made.incidents.order_by("raised_at")
    assert [(i.kind, i.origin) for i in (helmet, fall)] == [
        ("no_helmet", "upload"),
        ("fall", "upload"),
    ]
    assert 3 <= fall.offset.total_seconds() <= 4
    assert Image.open(fall.snapshot).size == (768, 432)
    with av.open(fall.clip.file.path) as clip:
        assert clip.duration / av.time_base > 5
    assert (state.cards(admin_user), Notification.objects.count()) == (([], 0), 0)


def test_a_photo_is_marked_and_kept_as_long_as_pictures_are(upload, runtime, admin_client):
    made = upload("a.mp4", drawing.jpeg(demo.yard(0)))
    work(runtime, State.NEW)
    assert [incident.kind for incident in made.incidents.all()] == ["no_helmet"]
    assert "<strong>Missing</strong>" in admin_client.get(made.get_absolute_url()).text
    assert admin_client.get(f"/uploads/{made.pk}/picture.jpg").content.startswith(b"\xff\xd8")
    Upload.objects.update(at=timezone.now() - timedelta(days=31))
    delete_what_is_due()
    assert admin_client.get(f"/uploads/{made.pk}/picture.jpg").status_code == 404
    Incident.objects.all().delete()
    delete_what_is_due()
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("shape", "seconds", "reason"),
    [
        ((64, 64), 3700, "longer than 60 minutes"),
        ((2400, 4096), 1, "larger than 4K"),
        (None, 0, "not an image or"),
    ],
)
def test_what_is_past_a_limit_is_refused_before_any_network_is_loaded(
    upload, tmp_path, shape, seconds, reason
):
    (path := tmp_path / "a.mp4").write_text("notes")
    if shape:
        with VideoWriter(path, 1, quick=True) as writer:
            for time_s in (0, seconds):
                writer.write(np.zeros((*shape, 3), np.uint8), time_s)
    upload("a.mp4", path.read_bytes())
    with pytest.raises(Unreadable, match=reason):
        next(recordings.carry_out(jobs.take(State.NEW), None))


def test_a_cancelled_upload_loses_its_file_and_takes_no_more_results(
    upload, runtime, admin_client, media
):
    made = upload("a.jpg", drawing.jpeg(demo.yard(0)))
    found, outcome = recordings.carry_out(job := jobs.take(State.NEW), lambda: Pipeline(runtime))
    admin_client.post(f"/uploads/{made.pk}/cancel/")
    assert not claims.renew(jobs.claimed(job), 50)
    jobs.keep(job, found)
    jobs.finish(job, outcome)
    assert (Upload.objects.get().state, Incident.objects.count()) == ("cancelled", 0)
    assert list(media.glob("uploads/*")) == []


def test_another_worker_takes_over_without_doubling_and_the_third_crash_ends_it(upload, runtime):
    upload("a.jpg", drawing.jpeg(demo.yard(0)))
    earlier = None
    for _ in range(3):
        job = jobs.take(State.NEW)
        assert jobs.take(State.NEW) is None
        assert not (earlier and claims.renew(jobs.claimed(earlier), 1))
        jobs.keep(job, next(recordings.carry_out(job, lambda: Pipeline(runtime))))
        Upload.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
        earlier = job
    assert [jobs.take(state) for state in OPEN] == [None, None]
    assert (Upload.objects.get().state, Incident.objects.count()) == ("failed", 1)
