"""The worker of `benchmarks.live`: made-up findings, sent the way of real ones through spool and store."""

import json
import sys
import threading
import time

import django
from django.conf import settings
from django.test import Client

lazy from dashboard.accounts.models import Role
lazy from dashboard.background import attempt
lazy from dashboard.incidents.store import store
lazy from dashboard.incidents.types import FindingRecord
lazy from dashboard.live import push
lazy from detector.vocabulary import Kind
lazy from sitesafety.worker.spool import Spool
lazy from tests.support.records import add_camera, finding, member

CAMERAS = 64
SNAPSHOT, TILE = bytes(120_000), bytes(120_000)


def session_of(user: object) -> str | None:
    (client := Client()).force_login(user, "django.contrib.auth.backends.ModelBackend")  # type: ignore[arg-type]
    return client.session.session_key


def main() -> None:
    django.setup()
    users, rate, seconds = map(float, sys.argv[1:])
    cameras = [add_camera(f"Camera {number}") for number in range(CAMERAS)]
    supervisors = (member(f"user-{n}", cameras[0].site, Role.SUPERVISOR) for n in range(int(users)))
    print(json.dumps([[*map(session_of, supervisors)], [c.pk for c in cameras]]), flush=True)
    input()

    spool, spooled = Spool(settings.SPOOL_DIR, FindingRecord), threading.Event()

    def deliver() -> None:
        while spooled.wait():
            spooled.clear()
            attempt(lambda: spool.drain(store))

    threading.Thread(target=deliver, daemon=True).start()
    kinds, raised, began_s = list(Kind), [], time.monotonic()
    for number in range(round(rate * seconds)):
        time.sleep(max(0, began_s + number / rate - time.monotonic()))
        camera = cameras[number % CAMERAS]
        spool.put(record := finding(camera, kind=kinds[number % len(kinds)], snapshot=SNAPSHOT))
        spooled.set()
        raised.append(str(record.id))
        push.picture(camera.pk, TILE, 0)  # these fill the stalled page's buffers
    time.sleep(1)
    print(json.dumps(raised))


if __name__ == "__main__":
    main()
