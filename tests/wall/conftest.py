import pytest

from tests.support import browser
from tests.support.room import Room


@pytest.fixture(scope="module")
def chromium(django_db_setup):
    # Playwright leaves an event loop running in this thread, which Django takes for asynchronous code.
    with pytest.MonkeyPatch.context() as patch, browser.launched() as launched:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield launched


@pytest.fixture
def room(chromium, transactional_db):
    with Room(chromium) as room:
        yield room
    assert room.errors == []


@pytest.fixture
def gate(room):
    return room.camera("Gate")
