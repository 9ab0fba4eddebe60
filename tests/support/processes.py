"""Starting programs, and waiting for things."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def unavailable(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def program(name):
    postgres = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join(map(str, [*postgres, os.environ["PATH"], ROOT / ".tools/bin"]))
    return shutil.which(name, path=path) or unavailable(name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


def listens(port, host="127.0.0.1"):
    with socket.socket() as client:
        return client.connect_ex((host, port)) == 0


def clean_environment(**extra):
    ours = ("SITESAFETY_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return (
        kept | {"PATH": f"{BIN}{os.pathsep}{kept['PATH']}"} | {k: str(v) for k, v in extra.items()}
    )


class Process:
    """A program with its output in a file. Leaving the block stops it and all that it started."""

    def __init__(self, command, log, stop_with=signal.SIGTERM, **options):
        self.command, self.log, self.stop_with = [str(part) for part in command], log, stop_with
        self.options = options
        self.start()

    def start(self):
        with self.log.open("ab") as output:
            self.popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
                **self.options,
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def family(self):
        parent = psutil.Process(self.popen.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self):
        self.popen.send_signal(self.stop_with)
        try:
            return self.popen.wait(30)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.stop()
        if failure:
            print(f"--- {self.log.name}\n{self.output[-4000:]}")
