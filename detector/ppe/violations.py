"""Turns a run of verdicts into one finding: raised when gear stays missing, ended when it stays on."""

from collections import deque

from detector.types import Finding
from detector.vocabulary import Item, Verdict
from detector.watch import Watch

RAISE_AFTER_S = 2.0
END_AFTER_S = 3.0
MEMORY_S = 8.0
MIN_LOOKS = 3
MIN_SHARE_OF_LOOKS = 0.6
MAX_SHARE_AGAINST = 0.15


class ViolationWatch(Watch):
    def __init__(self, item: Item, track_id: int) -> None:
        super().__init__(item.violation, track_id)
        self.looks: deque[tuple[float, Verdict]] = deque()

    def observe(self, verdict: Verdict, time_s: float) -> list[Finding]:
        self.looks.append((time_s, verdict))
        while time_s - self.looks[0][0] > MEMORY_S and len(self.looks) > MIN_LOOKS:
            self.looks.popleft()
        wanted, lasting_s = (
            (Verdict.WORN, END_AFTER_S) if self.finding else (Verdict.MISSING, RAISE_AFTER_S)
        )
        if (
            verdict is not wanted
            or (since_s := self.held_since(wanted, time_s - lasting_s)) is None
        ):
            return []
        self.looks.clear()
        return self.close(since_s) if self.finding else self.open(since_s, time_s)

    def held_since(self, wanted: Verdict, latest_s: float) -> float | None:
        """The earliest look, no later than `latest_s`, from which on the verdict has prevailed."""
        since_s, agreeing, against = None, 0, 0
        for total, (time_s, verdict) in enumerate(reversed(self.looks), 1):
            agreeing += verdict is wanted
            against += verdict not in (wanted, Verdict.UNKNOWN)
            if (
                verdict is wanted
                and time_s <= latest_s
                and agreeing >= max(MIN_LOOKS, MIN_SHARE_OF_LOOKS * total)
                and against <= MAX_SHARE_AGAINST * total
            ):
                since_s = time_s
        return since_s
