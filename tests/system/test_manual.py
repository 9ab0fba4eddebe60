"""The manual's commands are run as they are written, and its links and settings are checked."""

import json
import re
import shlex
import shutil
import subprocess
import zipfile
from uuid import UUID

import pytest
import yaml
from PIL import Image

from detector.video import demo
from sitesafety.cli import COMMANDS
from tests.support import datasets
from tests.support.bodies import body
from tests.support.embedded import Server
from tests.support.footage import write_video
from tests.support.packs import MAN, write_pack
from tests.support.processes import ROOT, Process, clean_environment, free_port, program, wait_for

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "detector/weights/CARD.md"]
# Only what would take long or leave this machine is changed.
SHORTER = {
    "--seconds 600": "--seconds 1",
    "--epochs 20": "--epochs 1",
    "rtsp://user:password@192.168.1.20/stream1": "clip.mp4",
    ".venv/bin/": "",
    "scripts/run": "sitesafety serve",
}
ADMIN_WITH_TOKEN = """
from dashboard.accounts.models import User
from dashboard.api.models import Token
print(Token(user=User.objects.create_superuser("admin"), name="Manual", role=3, may_write=True).issue())
"""


def blocks(page):
    return re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text())


def lines(page, start):
    joined = (re.sub(r"\n +", " ", block) for block in blocks(page))
    return [line for block in joined for line in block.splitlines() if re.match(start, line)]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_setting_is_on_the_one_page():
    sources = [
        *ROOT.glob("sitesafety/**/*.py"),
        *ROOT.glob("detector/**/*.py"),
        ROOT / "docker-compose.yml",
    ]
    pattern = r"SITESAFETY_[A-Z_]+|(?<=environ\.get\(\")\w+|(?<=\$\{)\w+"
    read = {name for path in sources for name in re.findall(pattern, path.read_text())}
    table = "".join(re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/configuration.md").read_text()))
    assert read == set(re.findall(r"`([A-Z_]{4,})`", table))


def test_every_option_is_in_the_manual_and_every_synopsis_is_right(run):
    manual = "".join(page.read_text() for page in PAGES)
    for name in COMMANDS:
        options = set(re.findall(r"(?<![\w-])--[a-z-]*[a-z]", run(name, "--help"))) - {"--help"}
        assert {option for option in options if option not in manual} == set()
        for synopsis in lines("docs/commands.md", f"sitesafety {name} "):
            assert set(re.findall("--[a-z-]+", synopsis)) <= options


def test_docker_commands_name_what_the_compose_file_has():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    profiles = {profile for service in services.values() for profile in service.get("profiles", ())}
    manual = "".join(page.read_text() for page in PAGES)
    assert set(re.findall(r"--profile (\w+)", manual)) == profiles
    assert set(re.findall(r"(?:compose (?:logs|exec)|--scale) ([\w-]+)", manual)) <= services.keys()


@pytest.fixture
def desk(tmp_path):
    """The files that the examples name."""
    write_video(tmp_path / "clip.mp4", [demo.with_clock(demo.yard(0), n / 10) for n in range(40)])
    for name in ("yard.mp4", "gate.mp4"):
        shutil.copy(tmp_path / "clip.mp4", tmp_path / name)
    (tmp_path / "photos").mkdir()
    for name in ("photo.jpg", "photos/a.jpg", "photos/b.jpg"):
        Image.fromarray(demo.yard(0)).save(tmp_path / name)
    write_pack(tmp_path / "val.zip", 2)
    datasets.yolo(tmp_path / "site")
    points = [*body(520, 394, 306).joints[[0] * 5 + list(range(2, 14))].ravel()]
    (x1, y1, x2, y2), names = MAN["person"], ("a.jpg", "b.jpg")
    person = {"category_id": 1, "bbox": [x1, y1, x2 - x1, y2 - y1], "keypoints": points}
    coco = {
        "categories": [{"id": 1, "name": "person"}],
        "images": [{"id": name, "file_name": f"photos/{name}"} for name in names],
        "annotations": [person | {"image_id": name} for name in names],
    }
    (tmp_path / "keypoints.json").write_text(json.dumps(coco))
    return tmp_path


def shortened(line):
    for long, short in SHORTER.items():
        line = line.replace(long, short)
    return shlex.split(line, comments=True)


def follow(desk, page, **options):
    """Runs the page's commands. One that serves is stopped once it is analysing."""
    options = {"cwd": desk, "env": clean_environment(SITESAFETY_DATA_DIR=desk / "data", **options)}
    found = [
        shortened(line) for line in lines(page, r"sitesafety|\.venv/bin/sitesafety|scripts/run")
    ]
    assert found
    for number, command in enumerate(found):
        if command[1] == "serve":
            log = desk / f"{number}-{page.replace('/', '-')}.log"
            with Process([*command, "--port", free_port()], log, **options) as server:
                wait_for(
                    lambda s=server: "Analysing on" in s.output or s.popen.poll() is not None, 600
                )
                assert server.stop() == 0
        elif command != ["sitesafety", "bench"]:  # composing its scenes takes minutes
            done = subprocess.run(command, capture_output=True, text=True, **options)
            assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"


@pytest.mark.slow
@pytest.mark.scoring
def test_the_commands_run(desk, runtime):
    for page in (
        "README.md",
        "docs/sizing.md",
        "docs/training.md",
        "docs/configuration.md",
        "docs/runbook.md",
    ):
        follow(desk, page)
    assert (desk / "marked/clip.marked.mp4").exists()
    assert "Joints found" in (desk / "my-weights-2/CARD.md").read_text()
    assert "secret_key" in zipfile.ZipFile(desk / "site.zip").namelist()
    assert (desk / "restored/db.sqlite3").exists()


@pytest.mark.slow
def test_the_api_examples_run(desk, runtime):
    program("curl")
    with Server(desk, "--camera", "clip.mp4") as server:
        ((incident,),) = wait_for(lambda: server.rows("SELECT id FROM incidents_incident LIMIT 1"))
        shell = ["sitesafety", "shell", "-v0", "-c", ADMIN_WITH_TOKEN]
        token = subprocess.check_output(
            shell, env=clean_environment(SITESAFETY_DATA_DIR=server.data), text=True
        )
        script = blocks("docs/api.md")[0].replace("http://localhost:8000", server.url)
        environment = clean_environment(TOKEN=token.strip(), ID=UUID(incident), no_proxy="*")
        command = ["bash", "-ec", script.replace("--silent", "--silent --fail-with-body")]
        answers = subprocess.check_output(command, cwd=desk, env=environment, text=True)
    assert ('"exempt"' in answers, '"missing"' in answers) == (True, True)
