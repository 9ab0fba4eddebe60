from datetime import timedelta
from uuid import uuid7

from django.utils import timezone

from dashboard.incidents.types import FindingRecord
from detector.vocabulary import Kind


def finding(camera=None, **changes):
    now = timezone.now()
    fields = {
        "id": uuid7(),
        "kind": Kind.NO_HELMET,
        "camera_id": camera.pk if camera else 0,
        "camera_name": camera.name if camera else "Gone",
        "is_demo": False,
        "worker_id": uuid7(),
        "epoch": 1,
        "started_at": now - timedelta(seconds=2),
        "raised_at": now,
        "snapshot": b"\xff\xd8 a picture",
    }
    return FindingRecord(**fields | changes)
