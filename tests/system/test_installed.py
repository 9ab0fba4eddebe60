"""The package as users install it, run far from the checkout with nothing cached."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import distributions
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.embedded import Server
from tests.support.processes import ROOT, wait_for

pytestmark = pytest.mark.slow


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--message=test"]):
        run("git", *command, cwd=folder)
    return folder


def wheel(repository, folder):
    run(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_demo_raises_a_helmet_incident_and_a_fall(source, repository, tmp_path):
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        source(repository, tmp_path),
    )
    # The libraries are borrowed, which saves 6 GB. A folder named in a .pth file has its own left
    # unread, so the editable install of the checkout stays out of sight.
    site_packages = next(tmp_path.glob("venv/lib/*/site-packages"))
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    origin = run(python, "-c", "import detector; print(detector.__file__)", cwd=tmp_path)
    assert Path(origin).is_relative_to(site_packages)
    assert (site_packages / "detector/weights/CARD.md").exists()

    command = python.with_name("sitesafety")
    with Server(
        tmp_path, "--demo", command=command, SITESAFETY_CACHE_DIR=tmp_path / "cache"
    ) as server:
        wait_for(lambda: {("no_helmet", "demo"), ("fall", "demo")} <= set(server.incidents()), 240)
        assert b'type="password"' in urlopen(server.url).read()
        assert urlopen(f"{server.url}/static/js/wall/main.js").status == 200
        in_chinese = Request(server.url, headers={"Accept-Language": "zh-CN"})
        assert "忘记密码" in urlopen(in_chinese).read().decode()


def test_the_lock_satisfies_pyproject_and_holds_one_opencv():
    pins = dict(
        line.partition(" ")[0].split("==")
        for line in (ROOT / "requirements.txt").open()
        if line[0] != "#"
    )
    for text in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        wanted = Requirement(text)
        assert pins[canonicalize_name(wanted.name)].strip() in wanted.specifier
    installed = {canonicalize_name(distribution.name) for distribution in distributions()}
    assert [name for name in installed | pins.keys() if name.startswith("opencv")] == [
        "opencv-python-headless"
    ]
