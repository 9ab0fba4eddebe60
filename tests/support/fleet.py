"""A whole production system whose cameras the test directs, and what must hold of it after any fault."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter, deque
from contextlib import suppress
from datetime import timedelta
from fractions import Fraction
from functools import cache

import av
import psutil
import psycopg

from detector.video import demo
from tests.support.compose import Compose
from tests.support.processes import ROOT, wait_for
from tests.support.receivers import Webhook
from tests.support.services import MediaMtx

RATE, SIZE = 10, (768, 432)
GATES, YARDS = ("gate-1", "gate-2"), ("yard-1", "yard-2")  # for gear, and for falls
CAMERAS = GATES[0], YARDS[0], GATES[1], YARDS[1]
FALL_S = [
    *(demo.TOPPLES_AT_S + n / RATE for n in range(40)),
    *(demo.RISES_AT_S + n / RATE for n in range(50)),
]
REGISTER = """
from tests.support.records import *
for url in {urls}:
    name = url.split("/")[-1]
    camera = add_camera(name, None, Address(url), required_gear=["helmet"] * name.startswith("gate"))
add_contact(camera.site, "Foreman", {hook!r}, topics=["fall"])
"""
LIVE = """
SELECT name FROM cameras_camera WHERE fault = '' AND worker_id IS NOT NULL
AND analysed_at BETWEEN now() - interval '2 s' AND now() + interval '2 s'
"""


@cache
def packets_of(act):
    """Each act begins with a keyframe, so that they can follow each other in any order."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = *SIZE, "yuv420p"
    encoder.time_base, encoder.gop_size = Fraction(1, RATE), RATE
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency"}
    packets = []
    for number, time_s in enumerate(FALL_S if act == "fall" else [0] * RATE):
        picture = demo.with_clock(demo.yard(time_s), number + 10 * (act == "tock"))
        frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(format="yuv420p")
        frame.pts = number
        packets += map(bytes, encoder.encode(frame))
    return packets


class DirectedCamera(threading.Thread):
    """A bare-headed man stands in front of it until he is told to fall."""

    def __init__(self, url):
        super().__init__()
        self.url, self.acts, self.stopping = url, deque(), threading.Event()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.join()

    def run(self):
        with av.open(self.url, "w", "rtsp", container_options={"rtsp_transport": "tcp"}) as server:
            stream = server.add_stream("libx264", RATE)
            stream.cctx.width, stream.cctx.height = SIZE
            began_s, number = time.monotonic(), 0
            while True:
                act = self.acts[0] if self.acts else ("tick", "tock")[number // RATE % 2]
                for data in packets_of(act):
                    if self.stopping.wait(began_s + number / RATE - time.monotonic()):
                        return
                    packet = av.Packet(data)
                    packet.stream, packet.time_base = stream, Fraction(1, RATE)
                    packet.pts = packet.dts = number = number + 1
                    server.mux(packet)
                if act == "fall":
                    self.acts.popleft()


def signal_all(process, number):
    os.killpg(process.popen.pid, number)


def children(worker, library):
    """Those that have this library loaded. A worker that has analysed nothing else has one of each."""
    found = []
    for child in worker.family()[1:]:
        with suppress(psutil.Error):
            if not child.nice() - os.nice(0) and any(
                library in m.path for m in child.memory_maps()
            ):
                found.append(child)
    return found


def inference_of(worker):
    return wait_for(lambda: children(worker, "libopenvino"))[0]


def decoder_of(worker):
    return wait_for(lambda: set(children(worker, "libavcodec")) - {inference_of(worker)}).pop()


class Fleet(Compose):
    def up(self):
        super().up()
        list(map(packets_of, ("tick", "tock", "fall")))
        self.hook, server = self.enter_context(Webhook()), self.enter_context(MediaMtx(self.folder))
        self.cameras = {
            name: self.enter_context(DirectedCamera(server.url(name))) for name in CAMERAS
        }
        self.falls = Counter()
        self.beat, self.workers = self.start("beat"), [self.start("worker"), self.start("worker")]
        wait_for(lambda: len(self.rows("TABLE cameras_worker")) == len(self.workers), 120)
        script = REGISTER.format(urls=[*map(server.url, CAMERAS)], hook=self.hook.url)
        command = [sys.executable, "manage.py", "shell", "-v0", "-c", script]
        subprocess.run(command, cwd=ROOT, env=self.environment("web"), check=True)
        self.settle()
        self.check()

    def rows(self, query):
        with suppress(psycopg.OperationalError):
            return self.postgres.rows(query)
        return []

    def now(self):
        return wait_for(lambda: self.rows("SELECT now()"))[0][0]

    def live(self):
        return {name for (name,) in self.rows(LIVE)}

    def holders(self):
        return dict(self.rows("SELECT name, worker_id FROM cameras_camera"))

    def shares(self):
        return sorted(Counter(self.holders().values()).values())

    def settle(self, shares=(2, 2)):
        wait_for(lambda: self.shares() == list(shares) and self.live() == set(CAMERAS), 120)

    def fall(self):
        """Once both men are tracked, they fall and get up again."""
        time.sleep(2)
        for name in YARDS:
            self.cameras[name].acts.append("fall")
            self.falls[name] += 1

    def gaps_since(self, at):
        query = f"SELECT camera_name FROM cameras_spell WHERE state <> 'live' AND until > '{at}'"
        return {name for (name,) in self.rows(query)}

    def check(self):
        """No incident is lost or doubled, and each fall has been notified."""
        wait_for(lambda: self.live() == set(CAMERAS), 120)
        wait_for(lambda: not any(camera.acts for camera in self.cameras.values()))
        ongoing = (
            "SELECT camera_name FROM incidents_incident WHERE kind = 'no_helmet' AND ended_at IS NULL "
            f"AND last_seen_at BETWEEN '{self.now() + timedelta(seconds=3)}' AND now() + interval '2 s'"
        )
        wait_for(
            lambda: len(self.rows(ongoing)) >= len(GATES)
        )  # by when a twin would be raised too

        def incidents():
            return Counter(self.rows("SELECT kind, camera_name FROM incidents_incident"))

        wanted = Counter({("fall", name): count for name, count in self.falls.items()})
        wanted += Counter(("no_helmet", name) for name in GATES)
        with suppress(AssertionError):
            wait_for(lambda: incidents() >= wanted, 30)
        assert incidents() == wanted
        falls = [
            str(pk) for (pk,) in self.rows("SELECT id FROM incidents_incident WHERE kind = 'fall'")
        ]
        wait_for(lambda: all(pk in str(self.hook.received) for pk in falls), 90)

    def kill(self, *processes):
        for process in processes:
            for member in process.family():  # Postgres' children lead groups of their own
                with suppress(psutil.NoSuchProcess):
                    member.send_signal(signal.SIGKILL)
            process.popen.wait()
