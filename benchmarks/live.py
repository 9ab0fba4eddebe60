"""How long a finding takes to reach every open live page, on Postgres and Redis.

python -m benchmarks.live [--json] [--sockets N] [--rate N] [--seconds N]. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import json
import socket
import sys
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from tests.support.compose import Compose
from tests.support.processes import ROOT

TARGETS = {"push_p95_ms": 150, "lost": 0}
SETTLE_S = 3


class Page:
    def __init__(self, connection: ClientConnection) -> None:
        self.connection, self.is_current = connection, asyncio.Event()
        self.messages: list[tuple[float, str | bytes]] = []

    async def listen(self) -> None:
        """Reads nothing yet, since the pages share their cores with the server."""
        async for message in self.connection:
            self.messages.append((time.time(), message))
            self.is_current.set()

    def delays_ms(self) -> dict[str, float]:
        delays: dict[str, float] = {}
        for at, message in self.messages:
            for id_, card in json.loads(message)["cards"].items():
                if card and id_ not in delays:
                    delays[id_] = 1000 * (
                        at - datetime.fromisoformat(card["raised_at"]).timestamp()
                    )
        return delays


async def open_socket(url: str, session: str, **options: Any) -> ClientConnection:
    headers = {"Cookie": f"sitesafety_session={session}"}
    return await connect(
        url, additional_headers=headers, proxy=None, max_size=None, ping_interval=None, **options
    )


async def stalled_page(url: str, session: str, cameras: list[int]) -> ClientConnection:
    """It asks for every picture, and then reads nothing more."""
    (narrow := socket.socket()).setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", urlsplit(url).port))
    connection = await open_socket(url, session, sock=narrow)
    await connection.send(json.dumps({"watch": [[pk, 1280] for pk in cameras]}))
    connection.transport.pause_reading()
    return connection


async def measure(site: Any, sockets: int, rate: float, seconds: float) -> dict[str, Any]:
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.findings", *map(str, (sockets + 1, rate, seconds))),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=site.environment("worker") | {"DJANGO_SETTINGS_MODULE": "sitesafety.settings"},
        cwd=ROOT,
    )
    assert worker.stdout
    (last, *sessions), cameras = json.loads(await worker.stdout.readline())
    url = f"ws://127.0.0.1:{site.web_port}/ws/live/en/"
    pages = [Page(await open_socket(url, session)) for session in sessions]
    listening = [asyncio.create_task(page.listen()) for page in pages]
    stalled = await stalled_page(url, last, cameras)
    await asyncio.gather(*(page.is_current.wait() for page in pages))
    await asyncio.sleep(SETTLE_S)

    (web := site.web.family()[0]).cpu_percent()
    raised = set(json.loads((await worker.communicate(b"go\n"))[0]))
    cost = {
        "web_cores": round(web.cpu_percent() / 100, 2),
        "web_mb": web.memory_info().rss // 10**6,
    }
    await asyncio.sleep(SETTLE_S)
    for task in listening:
        task.cancel()
    stalled.transport.abort()

    delays = [page.delays_ms() for page in pages]
    p50, p95, worst = np.percentile([ms for each in delays for ms in each.values()], [50, 95, 100])
    return {
        "sockets": sockets,
        "incidents": len(raised),
        "push_p50_ms": round(p50, 1),
        "push_p95_ms": round(p95, 1),
        "push_worst_ms": round(worst, 1),
        "lost": sum(len(raised - each.keys()) for each in delays),
        **cost,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--sockets", type=int, default=200)
    parser.add_argument("--rate", type=float, default=20, help="incidents a second")
    parser.add_argument("--seconds", type=float, default=30)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, Compose(Path(folder)) as site:
        site.up()
        result = asyncio.run(measure(site, arguments.sockets, arguments.rate, arguments.seconds))
    print(json.dumps(result, indent=None if arguments.json else 2))
    sys.exit(any(result[name] > target for name, target in TARGETS.items()))


if __name__ == "__main__":
    main()
