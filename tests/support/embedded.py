"""`sitesafety serve` with no set-up, as a user starts it."""

import sqlite3
from contextlib import closing, contextmanager

from tests.support.processes import Process, clean_environment, free_port, wait_for


class Server(Process):
    def __init__(self, folder, *options, command="sitesafety", **environment):
        self.data, port = folder / "data", free_port()
        self.url = f"http://127.0.0.1:{port}"
        arguments = [command, "serve", "--port", port, "--data-dir", self.data, *options]
        super().__init__(
            arguments,
            folder / f"serve-{port}.log",
            cwd=folder,
            env=clean_environment(**environment),
        )

    def rows(self, query):
        wait_for(lambda: "SiteSafety is at" in self.output or self.popen.poll() is not None, 120)
        with closing(sqlite3.connect(self.data / "db.sqlite3")) as database:
            return database.execute(query).fetchall()

    def child_with(self, library):
        return next(c for c in self.family()[1:] if any(library in m.path for m in c.memory_maps()))

    @contextmanager
    def paused(self, library):
        (child := self.child_with(library)).suspend()
        try:
            yield
        finally:
            child.resume()

    def incidents(self):
        return self.rows("SELECT kind, origin FROM incidents_incident")
