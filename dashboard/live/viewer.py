"""What one open page has been told, and what it has yet to be.

News replaces older news of the same thing, so a page that stalls costs no growing queue.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from math import inf

from dashboard.accounts.models import User
from dashboard.live.state import Json


@dataclass(frozen=True)
class Card:
    """Written out once, for all pages."""

    id: str
    site_id: int | None
    is_open: bool
    text: str

    @classmethod
    def of(cls, card: Json) -> Card:
        return cls(card["id"], card["site_id"], card["open"], json.dumps(card))

    def put_in(self, cards: dict[str, str]) -> None:
        if self.is_open:
            cards[self.id] = self.text
        else:
            cards.pop(self.id, None)


@dataclass(frozen=True)
class Wall:
    """All that is shown to those who see the same sites in the same language, as JSON texts."""

    sites: frozenset[int]
    cameras: frozenset[int]
    parts: dict[str, str]
    cards: dict[str, str]

    @classmethod
    def of(cls, everything: Json) -> Wall:
        return cls(
            frozenset(site["id"] for site in everything["sites"]),
            frozenset(camera["id"] for camera in everything["cameras"]),
            {name: json.dumps(part) for name, part in everything.items() if name != "cards"},
            {card["id"]: json.dumps(card) for card in everything["cards"]},
        )

    def correct(self, card: Card) -> None:
        if card.site_id in self.sites:
            card.put_in(self.cards)


def joined(texts: Mapping[str, str]) -> str:
    return "{" + ",".join(f'"{key}":{text}' for key, text in texts.items()) + "}"


def changed(known: Mapping[str, str], current: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in current.items() if text != known.get(key)}


class Viewer:
    def __init__(self, user: User, session_key: str, language: str) -> None:
        self.user, self.session_key, self.language = user, session_key, language
        self.wall = Wall(frozenset(), frozenset(), {}, {})
        self.cards: dict[str, str] = {}
        self.wishes: dict[int, int] = {}  # the cameras on its screen, with their sizes
        self.audited_s = -inf
        self.undrawn: set[int] = set()
        self.new_parts: dict[str, str] = {}
        self.new_cards: dict[str, str] = {}
        self.new_pictures: list[bytes] = []
        self.has_news = asyncio.Event()
        self.close_code: int | None = None

    @property
    def watched(self) -> dict[int, int]:
        return {pk: px for pk, px in self.wishes.items() if pk in self.wall.cameras}

    def show_wall(self, wall: Wall) -> None:
        """Even when nothing has changed, the page hears that it is current."""
        self.new_parts |= changed(self.wall.parts, wall.parts) | {"current": "true"}
        self.new_cards |= changed(self.cards, wall.cards)
        self.new_cards |= dict.fromkeys(self.cards.keys() - wall.cards.keys(), "null")
        self.wall, self.cards = wall, wall.cards.copy()
        self.has_news.set()

    def show_card(self, card: Card) -> None:
        if card.site_id in self.wall.sites:
            card.put_in(self.cards)
            self.new_cards[card.id] = card.text
            self.has_news.set()

    def show_picture(self, camera_id: int, data: bytes) -> None:
        """Dropped until the page has drawn the camera's last one."""
        is_watched = camera_id in self.wishes and camera_id in self.wall.cameras
        if is_watched and camera_id not in self.undrawn:
            self.undrawn.add(camera_id)
            self.new_pictures.append(data)
            self.has_news.set()

    def close(self, code: int) -> None:
        self.close_code = code
        self.has_news.set()

    async def news(self) -> AsyncIterator[str | bytes]:
        """Until it is closed. Alarms go before pictures."""
        while self.close_code is None:
            if self.new_parts or self.new_cards:
                text = joined(self.new_parts | {"cards": joined(self.new_cards)})
                self.new_parts, self.new_cards = {}, {}
                yield text
            elif self.new_pictures:
                yield self.new_pictures.pop(0)
            else:
                self.has_news.clear()
                await self.has_news.wait()
