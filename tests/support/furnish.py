"""Fills a new data folder with some of everything, and says what is in one. Run by `sitesafety shell`."""

import json
from datetime import UTC, datetime, time, timedelta
from hashlib import sha256
from uuid import uuid7

from django.apps import apps
from django.conf import settings
from django.test import Client

from dashboard.accounts.models import Role, User
from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera, View
from dashboard.incidents import handling, store
from dashboard.incidents.models import Incident, Review
from dashboard.incidents.types import ClipRecord, FindingRecord, Label
from dashboard.notifications.models import Contact
from dashboard.sites.models import Site
from dashboard.weights import trials
from detector.drawing import jpeg
from detector.vocabulary import Kind
from sitesafety.worker.spool import Spool
from tests.support.figures import observed
from tests.support.footage import grey
from tests.support.records import add_camera, add_contact, finding, member

AT = datetime(2027, 1, 4, 9, 30, 15, 123456, UTC)
PASSWORD = "scaffold-lantern-42"


def furnish():
    site = Site.objects.create(
        name="北区 North", time_zone="Asia/Shanghai", keep_pictures_days=3650
    )
    User.objects.create_superuser("admin", password=PASSWORD)
    member("manager", site, Role.MANAGER)
    shift = site.shifts.create(name="Night", days=[0, 1], start=time(22), end=time(6))
    camera = add_camera("Gate", site, Address("rtsp://gate.invalid/main", "viewer", "p@ss/wörd"))
    View.objects.create(camera=camera, scene=bytes(range(256)), heights=[0.5])
    zone = camera.zones.create(
        name="Deck", outline=[[0, 0], [1, 0], [1, 1]], required_gear=["belt"]
    )
    zone.shifts.add(shift)
    add_contact(site, "Foreman", "json://contact.invalid/key", topics=["no_belt"])
    times = {"started_at": AT - timedelta(seconds=2), "raised_at": AT, "snapshot": jpeg(grey(90))}
    labels = [Label("no_helmet", [0.1, 0.1, 0.2, 0.2], True)]
    store.store(helmet := finding(camera, frame=jpeg(grey(80)), labels=labels, **times))
    store.store(
        fall := finding(camera, kind=Kind.FALL, ended_at=AT + timedelta(seconds=9), **times)
    )
    store.store_clip(ClipRecord(uuid7(), (fall.id,), AT, b"a clip"))
    handling.review(
        Incident.objects.get(pk=helmet.id), "manager", Review.FALSE, 'A "cap"\nin the sun'
    )
    handling.hold(Incident.objects.get(pk=fall.id), "manager", wanted=True)
    observed(camera, AT, "Deck", person=3, helmet_worn=2)
    trials.renew_basis()
    Spool(settings.SPOOL_DIR, FindingRecord).put(finding(camera, kind=Kind.NO_GLOVES, **times))


def print_rows():
    """Every row of the project's own tables, with what is sealed opened."""
    tables = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if apps.get_app_config(model._meta.app_label).name.startswith("dashboard")
    }
    for row in tables["cameras.Camera"]:
        row["sealed_address"] = Camera(**row).source.urls
    for row in tables["notifications.Contact"]:
        row["sealed_url"] = Contact(**row).url
    files = (
        path for folder in ("media", "spool") for path in (settings.DATA_DIR / folder).rglob("*.*")
    )
    tables["files"] = [{path.name: sha256(path.read_bytes()).hexdigest() for path in files}]
    print(
        json.dumps(
            tables,
            default=lambda v: bytes(v).hex() if isinstance(v, memoryview | bytes) else str(v),
        )
    )


def use():
    """The spool is delivered, an admin logs in, the pages open, and there is room for new rows."""
    Spool(settings.SPOOL_DIR, FindingRecord).drain(store.store)
    assert Incident.objects.filter(kind=Kind.NO_GLOVES).exists()
    client, fall = Client(), Incident.objects.get(kind=Kind.FALL)
    assert client.post("/login/", {"username": "admin", "password": PASSWORD}).status_code == 302
    for path in (
        "/",
        "/incidents/",
        "/cameras/",
        "/contacts/",
        "/reports/",
        "/models/",
        f"/incidents/{fall.pk}/",
    ):
        assert client.get(path).status_code == 200, path
    assert fall.clip.file.read() == b"a clip"
    add_camera("Yard", fall.site)
