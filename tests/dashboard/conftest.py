import pytest

from dashboard.accounts.models import Role
from dashboard.cameras.addresses import Address
from dashboard.incidents.models import Incident
from dashboard.incidents.store import store
from dashboard.sites.models import Site
from dashboard.zones.models import Zone
from tests.support.records import add_camera, finding, member


@pytest.fixture
def site(db, media):
    return Site.objects.create(name="North", time_zone="Europe/Berlin")


@pytest.fixture
def other_site(site):
    return Site.objects.create(name="South", time_zone="Asia/Kathmandu")


@pytest.fixture
def camera(site):
    return add_camera("Gate", site, Address("rtsp://gate.invalid/main", "viewer", "canary"))


@pytest.fixture
def zone(camera):
    outline = [[0.1, 0.1], [0.9, 0.1], [0.5, 0.9]]
    return Zone.objects.create(
        camera=camera, name="Scaffold", outline=outline, required_gear=["belt"]
    )


@pytest.fixture
def incident(camera):
    store(finding(camera))
    return Incident.objects.get()


@pytest.fixture
def supervisor(client, site):
    client.force_login(member("supervisor", site, Role.SUPERVISOR))
    return client


@pytest.fixture
def owner(client, site):
    """An admin of the one site, and no system admin."""
    client.force_login(member("owner", site, Role.ADMIN))
    return client
