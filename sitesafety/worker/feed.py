"""One camera inside the inference process: its frames, its scene, and its open findings."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import inf
from uuid import uuid7

from dashboard.cameras.types import Lease
from dashboard.incidents.types import FindingRecord
from detector import drawing
from detector.pipeline import Report
from detector.scene import Scene
from detector.types import Finding
from detector.video.slot import Slot
from sitesafety.worker.messages import TilePicture

SNAPSHOT_PX, TILE_PX = 1280, 768
TILE_EVERY_S = 0.15
GIVE_UP_AFTER_S = 10

type Message = FindingRecord | TilePicture


def wall_time(monotonic_s: float) -> datetime:
    return datetime.now(UTC) - timedelta(seconds=time.monotonic() - monotonic_s)


def snapshot(report: Report, finding: Finding) -> bytes:
    """Only the person whom the finding is about is marked."""
    people = [
        replace(p, alarms=(finding.kind,)) for p in report.people if p.track_id == finding.track_id
    ]
    return drawing.jpeg(drawing.marked(report.frame.picture, people, SNAPSHOT_PX))


class Feed:
    def __init__(self, slot_name: str, lease: Lease) -> None:
        self.slot, self.lease, self.scene = Slot(slot_name), lease, Scene(lease.required)
        self.latest: Report | None = None
        self.ongoing: dict[object, FindingRecord] = {}
        self.tile_s = -inf

    def update(self, lease: Lease) -> list[Message]:
        self.lease = lease
        return list(self.records(self.scene.require(lease.required)))

    def take(self, report: Report) -> Iterator[Message]:
        yield from self.records(report.findings, report)
        self.latest = report
        if self.lease.watched and report.frame.time_s - self.tile_s >= TILE_EVERY_S:
            self.tile_s = report.frame.time_s
            picture = drawing.marked(report.frame.picture, report.people, TILE_PX)
            yield TilePicture(self.lease.camera_id, drawing.jpeg(picture))

    def has_gone_silent(self) -> bool:
        return bool(self.scene.cases) and time.monotonic() - self.scene.time_s > GIVE_UP_AFTER_S

    def finish(self) -> list[Message]:
        return list(self.records(self.scene.finish()))

    def records(
        self, findings: list[Finding], report: Report | None = None
    ) -> Iterator[FindingRecord]:
        for finding in findings:
            if finding.end_s is not None:
                yield replace(self.ongoing.pop(finding.key), ended_at=wall_time(finding.end_s))
                continue
            # A fall that is decided because the person is gone shows where they were last seen.
            shown = report if report and finding.track_id in self.scene.cases else self.latest
            record = self.ongoing[finding.key] = FindingRecord(
                id=uuid7(),
                kind=finding.kind,
                camera_id=self.lease.camera_id,
                camera_name=self.lease.name,
                is_demo=self.lease.is_demo,
                worker_id=self.lease.worker_id,
                epoch=self.lease.epoch,
                started_at=wall_time(finding.start_s),
                raised_at=wall_time(finding.raised_s),
            )
            yield replace(record, snapshot=snapshot(shown, finding) if shown else b"")
