import os
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.support.embedded import Server
from tests.support.fleet import DirectedCamera
from tests.support.processes import wait_for

pytestmark = pytest.mark.slow
KINDS = "SELECT kind FROM incidents_incident ORDER BY kind"


def test_it_is_killed_while_a_fall_is_being_written_and_started_twice(tmp_path, mediamtx, runtime):
    with (
        DirectedCamera(url := mediamtx.url("yard")) as camera,
        Server(tmp_path, "--camera", url) as server,
    ):
        wait_for(lambda: len(server.rows(f"{KINDS}")) == 2)
        wait_for(lambda: not server.rows("SELECT 1 FROM incidents_incident WHERE trace = '{}'"))
        with closing(sqlite3.connect(server.data / "db.sqlite3", timeout=30)) as database:
            database.execute("BEGIN IMMEDIATE")  # so that the write cannot end
            camera.acts.append("fall")
            spool = server.data / "spool"
            wait_for(lambda: any('"fall"' in path.read_text() for path in spool.glob("*.json")))
            os.killpg(server.popen.pid, signal.SIGKILL)
            server.popen.wait()
        (spool / "0-torn.part").write_text('{"id": "')
        wait_for(lambda: not camera.acts)

        server.start()
        wait_for(lambda: ("fall",) in server.rows(KINDS))
        with Server(tmp_path) as second:
            assert second.popen.wait(60) == 1
        assert "already running" in second.output
        seen = "SELECT 1 FROM incidents_incident WHERE last_seen_at > datetime(leased_at, '+4 seconds')"
        wait_for(
            lambda: server.rows(
                f"SELECT 1 FROM cameras_camera WHERE lease_epoch = 2 AND EXISTS ({seen})"
            )
        )
        assert server.rows(KINDS) == [("fall",), ("no_helmet",), ("no_work_clothes",)]
        assert server.rows("PRAGMA integrity_check") == [("ok",)]
        assert server.rows("SELECT 1 FROM cameras_spell WHERE state = 'unwatched'")
