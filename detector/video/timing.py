"""Keeps a live stream's delay bounded."""

import threading
from collections import deque
from dataclasses import dataclass
from typing import Any

import av

MAX_WAIT_S = 1.0
MAX_SLACK_S = 4.0


@dataclass(frozen=True)
class Arrival:
    packet: "av.Packet[Any]"
    time_s: float


class Backlog:
    """Packets that wait for the decoder. When it falls behind, it goes on from the newest keyframe."""

    def __init__(self) -> None:
        self.waiting: deque[Arrival] = deque()
        self.changed = threading.Condition()
        self.closed = False

    def put(self, arrival: Arrival) -> None:
        with self.changed:
            if (
                arrival.packet.is_keyframe
                and self.waiting
                and arrival.time_s - self.waiting[0].time_s > MAX_WAIT_S
            ):
                self.waiting.clear()
            self.waiting.append(arrival)
            self.changed.notify()

    def take(self) -> Arrival | None:
        """Waits for the next packet; None once the backlog is closed."""
        with self.changed:
            self.changed.wait_for(lambda: self.waiting or self.closed)
            return None if self.closed else self.waiting.popleft()

    def close(self) -> None:
        with self.changed:
            self.closed = True
            self.changed.notify()


class Pacer:
    """Says when each moment of a recording is due, if it is to play like a camera."""

    def __init__(self, start_s: float) -> None:
        self.start_s, self.slack_s = start_s, 0.0

    def due_s(self, media_s: float, now_s: float) -> float:
        # Late segments buy a little buffer, so that playback is even. Past that it catches up.
        self.slack_s = min(MAX_SLACK_S, max(self.slack_s, now_s - self.start_s - media_s))
        return self.start_s + self.slack_s + media_s
