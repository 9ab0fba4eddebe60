"""Remembers what was found in a camera's latest frames, and says when a clip can be cut."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from uuid import uuid7

from detector.overlay import Overlay
from detector.types import Finding
from detector.video.ring import KEPT_S
from sitesafety.worker.messages import ClipOrder

BEFORE_S = AFTER_S = 5
LONGEST_ONSET_S = 5  # from a finding's start to when it is raised
LONGEST_S = 20
LAST_FRAME_WITHIN_S = 1


@dataclass
class Window:
    from_s: float
    until_s: float
    findings: list[Finding] = field(default_factory=list)


class Reel:
    def __init__(self, slot_name: str) -> None:
        self.slot_name = slot_name
        self.overlays: deque[Overlay] = deque()
        self.windows: list[Window] = []

    def keep(self, overlay: Overlay) -> None:
        self.overlays.append(overlay)
        while self.overlays[0].time_s < overlay.time_s - KEPT_S:
            self.overlays.popleft()

    def want(self, finding: Finding) -> None:
        """Findings whose windows overlap share a clip, so that a crowd costs no more than one person."""
        from_s = max(finding.start_s, finding.raised_s - LONGEST_ONSET_S) - BEFORE_S
        window = Window(from_s, finding.raised_s + AFTER_S, [finding])
        if self.windows and window.until_s - self.windows[-1].from_s <= LONGEST_S:
            last = self.windows.pop()
            window.from_s, window.findings = min(last.from_s, from_s), [*last.findings, finding]
        self.windows.append(window)

    def due(self, now_s: float) -> Iterator[ClipOrder]:
        """By the clock, so that a camera that dies after a fall still gives its clip."""
        while self.windows and now_s >= self.windows[0].until_s + LAST_FRAME_WITHIN_S:
            window = self.windows.pop(0)
            concerned = {finding.track_id for finding in window.findings}
            overlays = [
                replace(overlay, people=[p for p in overlay.people if p.track_id in concerned])
                for overlay in self.overlays
                if window.from_s <= overlay.time_s <= window.until_s
            ]
            if overlays:
                ids = tuple(finding.id for finding in window.findings)
                is_urgent = any(finding.kind.is_urgent for finding in window.findings)
                yield ClipOrder(uuid7(), self.slot_name, ids, is_urgent, overlays)
