import pytest

from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera
from dashboard.incidents.models import Incident
from dashboard.incidents.store import store
from tests.support.records import finding


@pytest.fixture
def camera(db):
    camera = Camera(name="Gate")
    camera.set_address(Address("rtsp://gate.invalid/main", "viewer", "canary"))
    camera.save()
    return camera


@pytest.fixture
def incident(camera):
    store(finding(camera))
    return Incident.objects.get()


@pytest.fixture
def supervisor(client, django_user_model):
    """Logged in, but no admin."""
    client.force_login(django_user_model.objects.create_user("supervisor"))
    return client
