from datetime import timedelta
from uuid import uuid7

from asgiref.sync import async_to_sync
from django.utils import timezone

from dashboard.accounts.models import Membership, User
from dashboard.cameras import encryption
from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera
from dashboard.incidents.types import FindingRecord
from dashboard.notifications.models import Contact
from dashboard.sites.models import Site
from detector.vocabulary import Kind


def add_camera(name, site=None, address=None, **fields):
    camera = Camera(name=name, site=site or Site.objects.first_or_new(), **fields)
    camera.set_address(address or Address(f"rtsp://cam.invalid/{name}"))
    camera.save()
    return camera


def add_contact(site, name, url="json://contact.invalid/", **fields):
    known = {"sealed_url": encryption.seal(url), "service": "JSON", "saved_from": "http://site"}
    return Contact.objects.create(site=site, name=name, **known | fields)


def member(name, site, role):
    user = User.objects.create_user(name)
    Membership.objects.create(user=user, site=site, role=role)
    return user


def finding(camera=None, **changes):
    now = timezone.now()
    fields = {
        "id": uuid7(),
        "kind": Kind.NO_HELMET,
        "camera_id": camera.pk if camera else 0,
        "camera_name": camera.name if camera else "Gone",
        "site_id": camera.site_id if camera else 0,
        "origin": "live",
        "worker_id": uuid7(),
        "epoch": 1,
        "started_at": now - timedelta(seconds=2),
        "raised_at": now,
        "spot": [0.4, 0.3, 0.5, 0.8],
        "snapshot": b"\xff\xd8 a picture",
    }
    return FindingRecord(**fields | changes)


def downloaded(response):
    """The chunks of a streamed response."""

    async def gathered():
        return [chunk async for chunk in response.streaming_content]

    return async_to_sync(gathered)()
