"""Tells a camera that the worker cannot keep up with from one that is merely slow."""

from collections import deque

WINDOW_S = 10
MIN_RATE = 3  # frames a second
MIN_SHARE = 0.5  # of those that were decoded


class Load:
    def __init__(self) -> None:
        self.counts: deque[tuple[float, int, int]] = deque()

    def overloaded_since(self, now_s: float, decoded: int, analysed: int) -> float | None:
        """The counts are totals since the camera was taken."""
        self.counts.append((now_s, decoded, analysed))
        while len(self.counts) > 1 and now_s - self.counts[1][0] >= WINDOW_S:
            self.counts.popleft()
        then_s, decoded_then, analysed_then = self.counts[0]
        still_coming = decoded > self.counts[len(self.counts) // 2][1]
        wanted = min(MIN_RATE * (now_s - then_s), MIN_SHARE * (decoded - decoded_then))
        # A stream that has only just begun has had no time to be analysed.
        is_behind = decoded_then > 0 and analysed - analysed_then < wanted
        return then_s if now_s - then_s >= WINDOW_S and still_coming and is_behind else None
