"""The real web server in a thread, on the tests' database, with made-up workers and real browsers."""

import asyncio
import socket
import threading
from contextlib import ExitStack, closing
from datetime import timedelta
from uuid import uuid7

import uvicorn
from django.conf import settings
from django.db import connection
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.accounts.models import Role
from dashboard.cameras.models import LEASE, Camera, Worker
from dashboard.incidents.store import store
from dashboard.live import push
from dashboard.sites.models import Site
from detector import drawing
from detector.crops import fitted
from detector.video import demo
from sitesafety.asgi import application
from tests.support import browser
from tests.support.processes import wait_for
from tests.support.records import add_camera, finding, member

# Notes the wave of every tone, by which the sounds differ.
EAVESDROP = """
window.heard = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) {
  if (heard.at(-1) !== this.type) heard.push(this.type);
  start.call(this, when);
};
"""


def jpeg(longest=384):
    return drawing.jpeg(fitted(demo.yard(0), longest))


class Room(ExitStack):
    def __init__(self, chromium):
        super().__init__()
        self.chromium, self.errors = chromium, []
        self.site = Site.objects.create(name="North", time_zone="Europe/Berlin")
        self.worker = Worker.objects.create(
            id=uuid7(), host="rack-1", device="CPU", seen_at=timezone.now()
        )
        self.every(0.5, self.vouch)
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            application, lifespan="off", log_config=None, timeout_graceful_shutdown=1
        )
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=asyncio.run, args=[self.serve(listener)])
        self.thread.start()
        self.callback(self.stop)
        wait_for(lambda: self.server.started)

    async def serve(self, listener):
        push.use_loop(asyncio.get_running_loop())
        await self.server.serve([listener])
        push.use_loop(None)

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    def every(self, seconds, job):
        """Until the returned event is set."""
        stopped = threading.Event()

        def run():
            while not stopped.wait(seconds):
                job()
            connection.close()

        (thread := threading.Thread(target=run)).start()
        self.callback(thread.join)
        self.callback(stopped.set)
        return stopped

    def vouch(self):
        Worker.objects.filter(pk=self.worker.pk).update(seen_at=(now := timezone.now()))
        (held := Camera.objects.filter(worker=self.worker)).update(leased_until=now + LEASE)
        held.exclude(analysed_at=None).update(analysed_at=now)

    def camera(self, name, site=None, **fields):
        live = {"worker": self.worker, "leased_at": (now := timezone.now()) - timedelta(minutes=1)}
        live |= {"leased_until": now + LEASE, "analysed_at": now}
        return add_camera(name, site or self.site, **live | fields)

    def raise_(self, camera, kind, **fields):
        store(record := finding(camera, kind=kind, snapshot=jpeg(), **fields))
        return record

    def film(self):
        """Pushes a picture of each camera that is watched, until the returned event is set."""
        pictures = {px: jpeg(px) for px in (384, 768, 1280)}

        def push_all():
            watched = Camera.objects.filter(watched_until__gt=timezone.now()).exclude(
                analysed_at=None
            )
            for pk, px in watched.values_list("pk", "watched_px"):
                push.picture(pk, pictures[px], 0.1)

        return self.every(0.4, push_all)

    def page_of(self, name, role=Role.SUPERVISOR, **options):
        """Logged in, and not yet on any page."""
        (client := Client()).force_login(member(name, self.site, role))
        page = browser.new_page(self.chromium, base_url=self.url, **options)
        self.enter_context(closing(page.context))
        cookie = {"name": settings.SESSION_COOKIE_NAME, "value": client.session.session_key}
        page.context.add_cookies([cookie | {"url": self.url}])
        page.add_init_script(EAVESDROP)
        page.on("pageerror", lambda error: self.errors.append(error))
        return page

    def wall_of(self, name, **options):
        return open_wall(self.page_of(name, **options))


def open_wall(page):
    page.goto("/")
    expect(page.locator("#handovers li").first).to_be_attached()
    return page
