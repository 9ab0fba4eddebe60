"""Serves all of a process's open pages with one subscription and one round of the database.

Pushes make them quick. The rounds make them right, whatever was lost or committed late.
"""

import asyncio
import logging
from contextlib import suppress
from contextvars import Context
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from dashboard.live import push, reading
from dashboard.live.viewer import Card, Viewer

log = logging.getLogger(__name__)

SYNC_EVERY_S, SYNC_AT_MOST_EVERY_S = 2.0, 0.25
LOGGED_OUT, TRY_AGAIN = 4401, 4503


class Hub:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self.tasks: list[asyncio.Task[None]] = []
        self.pushed_meanwhile: list[Card] = []

    def join(self, viewer: Viewer) -> None:
        if not self.viewers:
            self.nudged, self.synced = asyncio.Event(), asyncio.Event()
            jobs = self.keep_in_sync(), self.keep_subscribed()
            self.tasks = [asyncio.create_task(job, context=Context()) for job in jobs]
        self.viewers.add(viewer)
        self.nudged.set()

    def leave(self, viewer: Viewer) -> None:
        self.viewers.discard(viewer)
        while self.tasks and not self.viewers:
            self.tasks.pop().cancel()

    async def keep_in_sync(self) -> None:
        while True:
            self.nudged.clear()
            await self.sync(list(self.viewers))
            self.synced.set()
            await asyncio.sleep(SYNC_AT_MOST_EVERY_S)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.nudged.wait(), SYNC_EVERY_S - SYNC_AT_MOST_EVERY_S)

    async def sync(self, viewers: list[Viewer]) -> None:
        self.pushed_meanwhile = []
        try:
            walls, code = await database_sync_to_async(reading.walls_for)(viewers), LOGGED_OUT
        except Exception as error:
            log.warning("The live pages lost their state: %r", error)
            walls, code = {}, TRY_AGAIN
        for wall in {id(wall): wall for wall in walls.values()}.values():
            for card in self.pushed_meanwhile:  # which may be newer than what was read
                wall.correct(card)
        for viewer in viewers:
            if viewer in walls:
                viewer.show_wall(walls[viewer])
            else:
                viewer.close(code)

    async def keep_subscribed(self) -> None:
        """While the channel layer is away, the rounds alone keep the pages current."""
        while True:
            try:
                await self.subscribe(get_channel_layer())
            except Exception as error:
                log.warning("The live pages get no pushes: %r", error)
                await asyncio.sleep(SYNC_EVERY_S)

    async def subscribe(self, layer: Any) -> None:
        channel, groups = await layer.new_channel(), set[str]()
        receiving = asyncio.create_task(self.receive(layer, channel))
        try:
            while not receiving.done():
                cameras = {pk for viewer in self.viewers for pk in viewer.watched}
                before, groups = groups, {push.INCIDENTS, *map(push.pictures_of, cameras)}
                for group in before - groups:
                    await layer.group_discard(group, channel)
                for group in groups:  # every time, since the in-memory layer forgets after a day
                    await layer.group_add(group, channel)
                await self.synced.wait()
                self.synced.clear()
            receiving.result()
        finally:
            receiving.cancel()
            for group in groups:
                with suppress(Exception):
                    await layer.group_discard(group, channel)

    async def receive(self, layer: Any, channel: str) -> None:
        while True:
            match await layer.receive(channel):
                case {"type": "incident", "card": fields}:
                    self.pushed_meanwhile.append(card := Card.of(fields))
                    for viewer in self.viewers:
                        viewer.show_card(card)
                case {"type": "picture", "camera_id": camera_id, "data": data}:
                    for viewer in self.viewers:
                        viewer.show_picture(camera_id, data)
                case {"type": "nudge"}:
                    self.nudged.set()


hub = Hub()
