import pytest

from detector.runtimes import open_runtime
from detector.video import demo
from detector.vocabulary import Device
from sitesafety import cli
from tests.support import browser
from tests.support.services import MediaMtx


@pytest.fixture(scope="session")
def runtime():
    return open_runtime(Device.CPU)


@pytest.fixture(scope="session")
def yard_video(tmp_path_factory):
    """A bare-headed man stands, topples over, lies and gets up."""
    path = tmp_path_factory.mktemp("footage") / "yard.mp4"
    demo.compose(demo.yard, path, seconds=18)
    return path


@pytest.fixture(scope="session")
def gate_video(tmp_path_factory):
    """Two men with no gear at all; one shows his hands."""
    path = tmp_path_factory.mktemp("footage") / "gate.mp4"
    demo.compose(demo.gate, path)
    return path


@pytest.fixture
def mediamtx(tmp_path):
    with MediaMtx(tmp_path) as server:
        yield server


@pytest.fixture
def page():
    with browser.chromium() as page:
        yield page


@pytest.fixture
def media(settings, tmp_path):
    """A folder of its own, since one that has seen more rounds than the database stops all deleting."""
    settings.MEDIA_ROOT = tmp_path / "media"
    return settings.MEDIA_ROOT


@pytest.fixture
def run(runtime, monkeypatch, capsys, tmp_path):
    """Gives what a command printed, or fails with its message."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["sitesafety", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        if exit_.value.code:
            raise ValueError(exit_.value.code)
        return capsys.readouterr().out

    return run
