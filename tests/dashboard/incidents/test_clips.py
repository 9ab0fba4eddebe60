from datetime import timedelta
from uuid import uuid7

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from dashboard.incidents.models import Clip, Incident
from dashboard.incidents.store import store, store_clip
from dashboard.incidents.types import ClipRecord
from dashboard.retention.rounds import delete_what_is_due
from tests.support.records import finding


def clip_of(*ids, age=timedelta()):
    return ClipRecord(uuid7(), ids, timezone.now() - age, b"0123456789")


@pytest.mark.parametrize(
    ("wanted", "status", "content", "span"),
    [
        ("", 200, b"0123456789", None),
        ("bytes=0-", 206, b"0123456789", "bytes 0-9/10"),
        ("bytes=0-0", 206, b"0", "bytes 0-0/10"),
        ("bytes=2-4", 206, b"234", "bytes 2-4/10"),
        ("bytes=8-99", 206, b"89", "bytes 8-9/10"),
        ("bytes=-3", 206, b"789", "bytes 7-9/10"),
        ("bytes=-30", 206, b"0123456789", "bytes 0-9/10"),
        ("bytes=10-", 416, b"", "bytes */10"),
        ("bytes=-0", 416, b"", "bytes */10"),
        ("bytes=0-1,4-5", 200, b"0123456789", None),
        (f"bytes={'9' * 5000}-", 200, b"0123456789", None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_clip_is_served_in_ranges(supervisor, incident, wanted, status, content, span):
    store_clip(clip_of(incident.pk))
    answer = supervisor.get(f"{incident.get_absolute_url()}clip.mp4", headers={"Range": wanted})
    assert (answer.status_code, answer.content, answer.get("Content-Range")) == (
        status,
        content,
        span,
    )
    assert "private" in answer["Cache-Control"]


def test_the_page_says_that_a_clip_is_coming_and_then_that_there_is_none(supervisor, incident):
    assert "being prepared" in supervisor.get(incident.get_absolute_url()).text
    assert supervisor.get(f"{incident.get_absolute_url()}clip.mp4").status_code == 404
    Incident.objects.update(raised_at=timezone.now() - timedelta(hours=1))
    assert '"help">No clip' in supervisor.get(incident.get_absolute_url()).text


def test_a_shared_clip_is_one_file_however_often_it_arrives_and_goes_when_old(camera, incident):
    store(second := finding(camera))
    record = ClipRecord.from_json(clip_of(incident.pk, second.id, age=timedelta(days=31)).to_json())
    for each in (record, record, clip_of(uuid7())):
        store_clip(each)
    clip = Clip.objects.get()
    assert clip.incident_set.count() == 2
    delete_what_is_due()
    assert not default_storage.exists(clip.file.name)
    assert Incident.objects.filter(clip=None).count() == 2
