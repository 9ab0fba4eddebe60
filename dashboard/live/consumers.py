"""The live page's socket.

Down go JSON messages (`state`, `incident`) and pictures (four bytes of camera id, then a JPEG).
Up goes a camera's id when its picture has been drawn; until then that camera's are dropped.
"""

import asyncio
import json
import logging
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from dashboard.live import push, state

log = logging.getLogger(__name__)

SYNC_EVERY_S = 2.0
LOGGED_OUT, TRY_AGAIN = 4401, 4503


@database_sync_to_async
def read_state(session_key: str) -> state.Json | None:
    """None once the session has ended: it is read afresh, so that logging out closes the socket."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user: Any = auth.get_user(request)
    if not user.is_active:
        return None
    state.note_watching(user)
    state.ask_for_pictures(user)
    return state.everything(user)


class LiveConsumer(AsyncWebsocketConsumer):
    syncing: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self.cameras: set[int] = set()
        self.undrawn: set[int] = set()
        self.sent: state.Json = {}
        self.in_order = asyncio.Lock()  # an older state must not overtake a newer incident
        if not self.scope["user"].is_active:
            await self.close()
            return
        await self.channel_layer.group_add(push.INCIDENTS, self.channel_name)
        await self.accept()
        self.syncing = asyncio.create_task(self.keep_in_sync())

    async def disconnect(self, code: int) -> None:
        if self.syncing:
            self.syncing.cancel()
            await self.follow(set())
            await self.channel_layer.group_discard(push.INCIDENTS, self.channel_name)

    async def keep_in_sync(self) -> None:
        try:
            while await self.sync():
                await asyncio.sleep(SYNC_EVERY_S)
            code = LOGGED_OUT
        except Exception as error:
            log.warning("A live page lost its state: %r", error)
            code = TRY_AGAIN
        await self.close(code)

    async def sync(self) -> bool:
        """Sends the parts that have changed. With none, it still tells the page that it is current."""
        async with self.in_order:
            if (current := await read_state(self.scope["session"].session_key)) is None:
                return False
            changed = {name: part for name, part in current.items() if part != self.sent.get(name)}
            await self.send(json.dumps({"type": "state", **changed}))
            self.sent = current
            await self.follow({camera["id"] for camera in current["cameras"]})
        return True

    async def follow(self, cameras: set[int]) -> None:
        left, self.cameras = self.cameras - cameras, cameras
        for camera_id in left:
            await self.channel_layer.group_discard(push.pictures_of(camera_id), self.channel_name)
        # Every time, since the in-memory layer forgets its members after a day.
        for group in (push.INCIDENTS, *map(push.pictures_of, cameras)) if cameras else ():
            await self.channel_layer.group_add(group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        self.undrawn = {camera_id for camera_id in self.undrawn if str(camera_id) != text_data}

    async def incident(self, event: state.Json) -> None:
        async with self.in_order:
            self.sent.pop("incidents", None)
            # Anything else reaches those who may see it with the next state.
            if event["card"]["camera_id"] in self.cameras:
                await self.send(json.dumps(event))

    async def picture(self, event: state.Json) -> None:
        if event["camera_id"] not in self.undrawn:
            self.undrawn.add(event["camera_id"])
            await self.send(bytes_data=event["camera_id"].to_bytes(4) + event["jpeg"])
