"""The live page's socket.

Down goes JSON with the parts of the state that have changed, `cards` by id (null once one is gone),
and `current` after each round of the database. Down too go pictures: four bytes of camera id, four of
age in milliseconds, and a JPEG. Up go `{"watch": [[camera id, size], ...]}` and `{"drawn": camera id}`.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from dashboard.cameras.types import TILE_SIZES
from dashboard.live.hub import hub
from dashboard.live.viewer import Viewer


class LiveConsumer(AsyncWebsocketConsumer):
    channel_layer_alias = "none"  # the hub subscribes for all
    telling: asyncio.Task[None] | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Without Channels' tidying of database connections, a thread's turn for every picture."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if not self.scope["user"].is_active:
            await self.close()
            return
        await self.accept()
        language = self.scope["url_route"]["kwargs"]["language"]
        self.viewer = Viewer(self.scope["user"], self.scope["session"].session_key, language)
        hub.join(self.viewer)
        self.telling = asyncio.create_task(self.tell())

    async def disconnect(self, code: int) -> None:
        if self.telling:
            self.telling.cancel()
            hub.leave(self.viewer)

    async def tell(self) -> None:
        with suppress(OSError):  # the page has gone
            async for news in self.viewer.news():
                await (self.send(news) if isinstance(news, str) else self.send(bytes_data=news))
            await self.close(self.viewer.close_code)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        with suppress(ValueError, TypeError):
            match json.loads(text_data or ""):
                case {"drawn": int(camera_id)}:
                    self.viewer.undrawn.discard(camera_id)
                case {"watch": list(pairs)}:
                    self.viewer.wishes = {pk: int(px) for pk, px in pairs if px in TILE_SIZES}
                    hub.nudged.set()
