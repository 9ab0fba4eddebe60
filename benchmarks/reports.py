"""Every page and list endpoint, and the exports, over a year of 1,000,000 incidents on Postgres.

python -m benchmarks.reports [--json]. Exits with 1 if a target is missed.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
import httpx
import numpy as np
import psutil
import psycopg
from django.conf import settings
from django.db import connection
from django.test import Client

from tests.support.compose import Compose
lazy from dashboard.accounts.models import Role
lazy from dashboard.api.models import Token
lazy from dashboard.incidents.models import Incident
lazy from dashboard.incidents.paging import cursor_after
lazy from dashboard.reports import digests
lazy from dashboard.sites.models import Day, Site
lazy from tests.support.records import add_camera, add_contact, member
lazy from tests.support.room import jpeg

TARGETS = {"worst_p95_ms": 300, "export_peak_mb": 300}
CAMERAS, REQUESTS = 200, 20
SHIFTS = {"Early": (6, 14), "Late": (14, 22), "Night": (22, 6)}
OUTLINE = [[0.1, 0.1], [0.9, 0.1], [0.5, 0.9]]


def seed(url: str) -> float:
    """Returns the seconds that summing the whole year took, which a worker does once."""
    Site.objects.update(name="North", time_zone="Europe/Berlin")
    site = Site.objects.get()
    for name, (start, end) in SHIFTS.items():
        site.shifts.create(name=name, days=list(range(7)), start=f"{start}:00", end=f"{end}:00")
    for n in range(1, CAMERAS + 1):
        camera = add_camera(f"Camera {n}", site)
        camera.zones.create(name=f"Zone {n}", outline=OUTLINE, required_gear=["belt", "gloves"])
    add_contact(site, "Foreman", topics=["no_helmet"], enabled=False)
    (settings.MEDIA_ROOT / "snapshots").mkdir(parents=True)
    (settings.MEDIA_ROOT / "snapshots/yard.jpg").write_bytes(jpeg(1280))
    with psycopg.connect(url, autocommit=True) as database:
        database.execute("SET session_replication_role = replica")  # spares the checks of each key
        database.execute(Path(__file__).with_name("year.sql").read_bytes())
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
    began_s = time.monotonic()
    digests.prepare(site)
    return round(time.monotonic() - began_s, 1)


def paths(today: date) -> list[str]:
    newest, old = Incident.objects.all()[0], Incident.objects.all()[900_000]
    month, year = (f"first_day={today - timedelta(days=days)}" for days in (29, 365))
    filters = (
        f"&cursor={cursor_after(old.raised_at, old.pk)} &site=1 &camera=200 &zone=Zone+150 &kind=fall "
        f"&shift=Night &status=new &review=exempt &held=1 &origin=trial &last_day={old.day} "
        f"&kind=intrusion&{year} &camera=1&shift=Late&review=false&kind=no_belt &shift=Gone "
        "&kind=no_helmet&review=exempt&status=acknowledged"
    ).split()
    periods = ["", month, year, f"camera=1&{year}"]
    pages = (
        f"/ /incidents/{newest.pk}/ /cameras/ /cameras/1/ /cameras/1/health/ /cameras/1/zones/ /zones/1/ "
        "/contacts/ /deliveries/ /sites/ /sites/1/ /sites/1/privacy/ /users/ /audit/ /audit/?action=exported "
        f"/subscriptions/ /uploads/ /tokens/ /review/ /review/?kind=fall /cameras/1/hotspots.jpg?{year} "
        "/api/v1/sites /api/v1/cameras /api/v1/zones"
    ).split()
    lists = ("/incidents/", "/api/v1/incidents")
    figures = ("/reports/?", "/review/rules/?", "/api/v1/statistics?site=1&")
    return [
        *pages,
        *(f"{path}?{query[1:]}" for path in lists for query in ("", *filters)),
        *(path + period for path in figures for period in periods),
    ]


def p95_ms(client: httpx.Client, path: str, today: date) -> int:
    """Before each request today's figures change, as they do while workers run."""
    times = []
    for _ in range(1 + REQUESTS):
        Day.objects.touch(1, [today])
        began_s = time.monotonic()
        client.get(path).raise_for_status()
        times.append(time.monotonic() - began_s)
    return round(1000 * float(np.percentile(times[1:], 95)))


def download(client: httpx.Client, path: str, web: psutil.Process) -> dict[str, float]:
    """The peak is the web process's, without the one that sets a PDF."""
    began_s, size, lines, peak = time.monotonic(), 0, 0, 0
    with client.stream("GET", path) as response:
        for chunk in response.raise_for_status().iter_bytes():
            size, lines = size + len(chunk), lines + chunk.count(b"\n")
            peak = max(peak, web.memory_info().rss)
    result = {"seconds": time.monotonic() - began_s, "mb": size / 2**20, "peak_mb": peak / 2**20}
    return {k: round(v, 1) for k, v in result.items()} | (
        {"lines": lines} if ".csv" in path else {}
    )


@contextmanager
def seeded(folder: Path) -> Iterator[tuple[Compose, float]]:
    with Compose(folder) as stack:
        stack.up()
        os.environ.update(stack.web.options["env"], DJANGO_SETTINGS_MODULE="sitesafety.settings")
        django.setup()
        yield stack, seed(stack.postgres.url)
        connection.close_pool()  # type: ignore[attr-defined]


def measure(stack: Compose) -> dict[str, Any]:
    site = Site.objects.get()
    (browser := Client()).force_login(user := member("maria", site, Role.ADMIN))
    token = Token(user=user, name="Benchmark", role=Role.ADMIN).issue()
    cookies = {settings.SESSION_COOKIE_NAME: str(browser.session.session_key)}
    headers, today = {"Authorization": f"Bearer {token}"}, site.today
    files = [
        "/incidents/export.csv",
        f"/incidents/export.xlsx?first_day={today - timedelta(days=30)}",
        *(f"/reports/report.{suffix}" for suffix in ("xlsx", "pdf")),
        f"/reports/report.pdf?first_day={today - timedelta(days=365)}",
    ]
    with httpx.Client(base_url=stack.url, cookies=cookies, headers=headers, timeout=600) as client:
        times = {path: p95_ms(client, path, today) for path in paths(today)}
        exports = {path: download(client, path, stack.web.family()[0]) for path in files}
    return {"p95_ms": times, "exports": exports}


def main() -> None:
    with TemporaryDirectory() as folder, seeded(Path(folder)) as (stack, summing_s):
        found = measure(stack)
    for path, result in (found["p95_ms"] | found["exports"]).items():
        print(json.dumps({path: result}) if "--json" in sys.argv else f"{result!s:>5}  {path}")
    summary = {
        "worst_p95_ms": max(found["p95_ms"].values()),
        "median_p95_ms": int(np.median(list(found["p95_ms"].values()))),
        "export_peak_mb": max(each["peak_mb"] for each in found["exports"].values()),
        "summing_s": summing_s,
    }
    print(json.dumps(summary))
    sys.exit(any(summary[name] > target for name, target in TARGETS.items()))


if __name__ == "__main__":
    main()
