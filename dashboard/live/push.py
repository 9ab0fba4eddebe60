"""Sends to the open live pages from any thread, without waiting.

A push may be lost: pages also compare themselves with the database every few seconds.
"""

import asyncio
import logging
import threading
from concurrent.futures import Future
from typing import Any

from channels.layers import get_channel_layer

from dashboard.incidents.models import WATCHED, Incident
from dashboard.live import state

log = logging.getLogger(__name__)

INCIDENTS = "incidents"
SEND_WITHIN_S = 2

loop: asyncio.AbstractEventLoop | None = None
loop_lock = threading.Lock()


def pictures_of(camera_id: int) -> str:
    return f"pictures.{camera_id}"


def use_loop(servers: asyncio.AbstractEventLoop | None) -> None:
    """The in-memory layer is not thread-safe, so the web process sends on its server's loop."""
    global loop
    loop = servers


def sending_loop() -> asyncio.AbstractEventLoop:
    global loop
    with loop_lock:
        if loop is None:
            loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="push", daemon=True).start()
        return loop


def send(group: str, message: dict[str, Any]) -> Future[None]:
    async def deliver() -> None:
        async with asyncio.timeout(SEND_WITHIN_S):
            await get_channel_layer().group_send(group, message)

    return asyncio.run_coroutine_threadsafe(deliver(), sending_loop())


def warn_if_lost(sent: Future[None]) -> None:
    if not sent.cancelled() and (error := sent.exception()):
        log.warning("An incident could not be pushed: %r", error)


def incident(incident: Incident, **_: object) -> None:
    if incident.origin in WATCHED:
        sent = send(INCIDENTS, {"type": "incident", "card": state.card(incident)})
        sent.add_done_callback(warn_if_lost)


def nudge(**_: object) -> None:
    send(INCIDENTS, {"type": "nudge"})


def picture(camera_id: int, jpeg: bytes, age_s: float) -> None:
    data = camera_id.to_bytes(4) + max(0, round(1000 * age_s)).to_bytes(4) + jpeg
    send(pictures_of(camera_id), {"type": "picture", "camera_id": camera_id, "data": data})
