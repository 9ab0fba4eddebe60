"""Postgres and mediamtx, each on a free loopback port."""

import os
import shutil
import signal
import subprocess
import tempfile
from base64 import b64encode
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import psycopg
import yaml

from tests.support.processes import Process, free_port, listens, program, wait_for


class Postgres(Process):
    def __init__(self, folder, user, password):
        self.port = free_port()
        self.url = f"postgres://{user}:{password}@127.0.0.1:{self.port}/{user}"
        owner = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to run as root
        if owner:
            shutil.chown(folder, **owner)
        (folder / "password").write_text(password)
        (folder / "password").chmod(0o644)
        initdb = [program("initdb"), "data", "-U", user, "--pwfile=password", "-A", "scram-sha-256"]
        subprocess.run(
            [*initdb, "-E", "UTF8", "--no-locale"],
            cwd=folder,
            check=True,
            capture_output=True,
            **owner,
        )
        command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        super().__init__(command, folder / "postgres.log", signal.SIGINT, cwd=folder, **owner)
        wait_for(lambda: "ready to accept" in self.output)
        with psycopg.connect(self.url, dbname="postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {user}")

    def run(self, statements):
        with psycopg.connect(self.url) as connection:
            connection.execute(statements)

    def rows(self, query):
        with psycopg.connect(self.url) as connection:
            return connection.execute(query).fetchall()


@contextmanager
def postgres(user="sitesafety", password="test"):
    with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder), user, password) as server:
        yield server


class MediaMtx(Process):
    """Anyone may publish and read, but paths under `private/` take this password to read."""

    USER, PASSWORD = "viewer", "p@ss/w#rd?%23 +ü-canary"

    def __init__(self, folder, host="127.0.0.1", **settings):
        self.host = host
        self.port, self.tls_port, self.hls_port = free_port(), free_port(), free_port()
        certificate = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=camera"]
        files = ["-keyout", "server.key", "-out", "server.crt"]
        subprocess.run(
            [program("openssl"), *certificate, *files], cwd=folder, check=True, capture_output=True
        )
        anyone = [{"action": "publish"}, {"action": "read", "path": "~^[^/]+$"}]
        hashed = b64encode(
            sha256(self.PASSWORD.encode()).digest()
        ).decode()  # it takes no odd one as text
        config = {
            "rtspAddress": f"{self.host}:{self.port}",
            "rtspsAddress": f"{self.host}:{self.tls_port}",
            "rtspEncryption": "optional",
            "rtspTransports": ["tcp"],
            "hlsAddress": f"{self.host}:{self.hls_port}",
            "hlsVariant": "mpegts",
            "authInternalUsers": [
                {"user": "any", "permissions": anyone},
                {
                    "user": self.USER,
                    "pass": f"sha256:{hashed}",
                    "permissions": [{"action": "read"}],
                },
            ],
            "paths": {"all_others": None},
        } | dict.fromkeys(["rtmp", "webrtc", "srt"], False)
        (folder / "mediamtx.yml").write_text(yaml.safe_dump(config | settings))
        super().__init__([program("mediamtx"), "mediamtx.yml"], folder / "mediamtx.log", cwd=folder)

    def start(self):
        super().start()
        wait_for(lambda: listens(self.port, self.host) or self.popen.poll() is not None)
        assert self.popen.poll() is None, self.output

    def url(self, path):
        return f"rtsp://{self.host}:{self.port}/{path}"
