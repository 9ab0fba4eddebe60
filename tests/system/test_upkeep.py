"""`backup`, `restore` and `doctor`, and the data folders that each release has stored."""

import json
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing

import pytest

from detector.weights import FOLDER
from tests.support.processes import ROOT, clean_environment, free_port
from tests.support.receivers import MailServer
from tests.support.services import postgres

pytestmark = [pytest.mark.slow, pytest.mark.scoring]
STORED = sorted((ROOT / "tests/stored").glob("*.zip"))


class Place:
    def __init__(self, folder, **environment):
        self.folder, self.environment = folder, {"SITESAFETY_DATA_DIR": folder} | environment

    def run(self, *arguments, fails=False, **more):
        command, environment = ["sitesafety", *map(str, arguments)], self.environment | more
        done = subprocess.run(
            command,
            env=clean_environment(PYTHONPATH=ROOT, **environment),
            capture_output=True,
            text=True,
        )
        assert done.returncode == fails, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr * fails

    def call(self, name):
        return self.run("shell", "-v0", "-c", f"from tests.support.furnish import *; {name}()")

    def rows(self):
        return json.loads(self.call("print_rows"))

    def ailments(self, **more):
        lines = self.run("doctor", "--json", fails=True, **more)
        assert "canary" not in lines
        return {
            c["check"]: f"{c['found']} {c['fix']}"
            for c in map(json.loads, lines.splitlines())
            if c["fix"]
        }


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    place = Place(tmp_path_factory.mktemp("data"))
    place.run("migrate")
    place.call("furnish")
    place.run("backup", backup := tmp_path_factory.mktemp("safe") / "backup.zip")
    return place, backup, place.rows()


def test_a_backup_is_restored_whole_into_an_empty_place_and_over_nothing(furnished, tmp_path):
    (old, backup, rows), new = furnished, Place(tmp_path / "new")
    assert backup.stat().st_mode & 0o077 == 0
    assert "exists already" in old.run("backup", backup, fails=True)
    assert "nothing to back up" in new.run("backup", tmp_path / "b.zip", fails=True)
    new.run("restore", backup)
    assert new.rows() == rows
    assert (new.folder / "secret_key").read_text() == (old.folder / "secret_key").read_text()
    new.call("use")
    assert "nothing is ever restored over" in new.run("restore", backup, fails=True)


def test_a_site_moves_to_postgres_under_another_key_and_back(furnished, tmp_path):
    _, backup, rows = furnished
    with postgres() as server:
        new = Place(tmp_path / "new", DATABASE_URL=server.url, SITESAFETY_SECRET_KEY="k" * 50)
        new.run("migrate")  # as the web service has, if it was started first
        new.run("restore", backup)
        assert new.rows() == rows
        new.run("backup", tmp_path / "again.zip")
        new.call("use")
        assert "PostgreSQL" in new.run("doctor")
        wrong = new.ailments(DATABASE_URL=server.url.replace(":test@", ":canary@"))
        assert "Correct the user and password" in wrong.pop("database")
        assert wrong == {}
    (back := Place(tmp_path / "back")).run("restore", tmp_path / "again.zip")
    assert back.rows() == rows


def test_a_damaged_or_later_backup_changes_nothing(furnished, tmp_path):
    content, new = furnished[1].read_bytes(), Place(tmp_path / "new")
    (tmp_path / "cut.zip").write_bytes(content[:-200])
    (tmp_path / "flipped.zip").write_bytes(content.replace(b"a clip", b"a clap"))
    with (
        zipfile.ZipFile(furnished[1]) as old,
        zipfile.ZipFile(tmp_path / "later.zip", "w") as later,
    ):
        for name in old.namelist():
            later.writestr(name, old.read(name).replace(b"0002_sample", b"0099_future"))
    for name, message in (("cut", "damaged"), ("flipped", "damaged"), ("later", "Upgrade first")):
        assert message in new.run("restore", tmp_path / f"{name}.zip", fails=True)
    assert not (new.folder / "media").exists()


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
@pytest.mark.parametrize("source", ["data", "backup.zip"])
def test_what_a_release_stored_opens_whole(stored, source, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    place = Place(tmp_path / ("data" if source == "data" else "restored"))
    place.run(*["migrate"] if source == "data" else ["restore", tmp_path / source])
    now = place.rows()
    for table, rows in json.loads((tmp_path / "rows.json").read_text()).items():
        assert [
            {name: new[name] for name in old} for old, new in zip(rows, now[table], strict=True)
        ] == rows
    place.call("use")


def test_the_doctor_names_each_fault_with_its_fix(furnished, tmp_path):
    place = Place(shutil.copytree(furnished[0].folder, tmp_path / "data"))
    with MailServer() as mail:
        assert "WRONG" not in place.run(
            "doctor", SITESAFETY_SMTP_URL=f"smtp://127.0.0.1:{mail.port}"
        )
    with closing(sqlite3.connect(place.folder / "db.sqlite3")) as database, database:
        database.execute("UPDATE audit_entry SET at = '2999-01-01 00:00:00'")
    shutil.rmtree(place.folder / "spool")
    (place.folder / "spool").touch()
    (tmp_path / "weights").mkdir()
    shutil.copy(FOLDER / "pose.safetensors", tmp_path / "weights")
    found = place.ailments(
        REDIS_URL=f"redis://:canary@127.0.0.1:{free_port()}",
        SITESAFETY_SMTP_URL=f"smtp://a:canary@127.0.0.1:{free_port()}",
        SITESAFETY_DEVICE="cuda",
        CUDA_VISIBLE_DEVICES="",
        SITESAFETY_WEIGHTS_DIR=tmp_path / "weights",
        SITESAFETY_SECRET_KEY="k" * 50,
    )
    wanted = {
        "redis": "Start Redis",
        "gpu": "nvidia-smi",
        "weights": "sitesafety calibrate",
        "disk": "spool cannot be written",
        "clock": "NTP",
        "key": "address of Gate, Foreman",
        "mail": "does not answer",
        "workers": "none is running",
    }
    assert {name: text for name, text in wanted.items() if text in found[name]} == wanted
    (place.folder / "db.sqlite3").write_bytes(b"not a database" * 100)
    assert "Restore a backup" in place.ailments()["database"]
    assert "DATABASE_URL must be" in place.run(
        "doctor", fails=True, DATABASE_URL="postgres://a:b/c@d:e/f"
    )
