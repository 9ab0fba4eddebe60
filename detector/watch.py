"""What the gear and fall decisions have in common: one open finding at a time."""

from dataclasses import replace

from detector.types import Finding
from detector.vocabulary import Kind


class Watch:
    def __init__(self, kind: Kind, track_id: int) -> None:
        self.kind, self.track_id = kind, track_id
        self.finding: Finding | None = None

    def open(self, start_s: float, raised_s: float) -> list[Finding]:
        self.finding = Finding(self.kind, self.track_id, start_s, raised_s)
        return [self.finding]

    def close(self, end_s: float) -> list[Finding]:
        finding, self.finding = self.finding, None
        return [replace(finding, end_s=max(end_s, finding.start_s))] if finding else []
