"""One camera inside the inference process: its frames, its scene, and its findings as records."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import inf
from uuid import UUID

import numpy as np

from dashboard.cameras.types import Lease
from dashboard.incidents.types import FindingRecord, Ongoing, Sighted
from detector import drawing
from detector.pipeline import Report
from detector.ppe.calibration import Calibration
from detector.scene import Scene
from detector.types import Finding, Trace
from detector.video.slot import Slot
from sitesafety.worker.messages import Assignment, TilePicture

SNAPSHOT_PX, TILE_PX = 1280, 768
TILE_EVERY_S = 0.15
PAUSE_AFTER_S = 5

type Message = FindingRecord | TilePicture


def wall_time(monotonic_s: float) -> datetime:
    return datetime.now(UTC) - timedelta(seconds=time.monotonic() - monotonic_s)


def monotonic_s(at: datetime) -> float:
    return time.monotonic() - (datetime.now(UTC) - at).total_seconds()


def sighted(trace: Trace) -> Sighted:
    return Sighted(
        wall_time(trace.time_s), trace.xyxy.round().tolist(), trace.colours.round(3).tolist()
    )


def resumed(incident: Ongoing) -> Finding:
    last = incident.last
    trace = Trace(monotonic_s(last.at), np.array(last.xyxy), np.array(last.colours))
    times = monotonic_s(incident.started_at), monotonic_s(incident.raised_at)
    escalated_s = monotonic_s(incident.escalated_at) if incident.escalated_at else None
    return Finding(incident.kind, 0, *times, trace, escalated_s, id=incident.id)


def snapshot(report: Report, finding: Finding) -> bytes:
    """Only the person whom the finding is about is marked."""
    people = [
        replace(p, alarms=(finding.kind,)) for p in report.people if p.track_id == finding.track_id
    ]
    return drawing.jpeg(drawing.marked(report.frame.picture, people, SNAPSHOT_PX))


class Feed:
    def __init__(self, slot_name: str, assignment: Assignment, calibration: Calibration) -> None:
        self.slot, self.lease, self.calibration = Slot(slot_name), assignment.lease, calibration
        self.scene = Scene(self.lease.rules, map(resumed, assignment.ongoing))
        self.latest: Report | None = None
        self.tile_s, self.taken_s = -inf, time.monotonic()

    def update(self, lease: Lease) -> list[Message]:
        self.lease = lease
        return self.records(self.scene.change_rules(lease.rules))

    def take(self, report: Report) -> Iterator[Message]:
        yield from self.records(report.findings, report)
        self.latest, self.taken_s = report, time.monotonic()
        if self.lease.watched and report.frame.time_s - self.tile_s >= TILE_EVERY_S:
            self.tile_s = report.frame.time_s
            picture = drawing.marked(report.frame.picture, report.people, TILE_PX)
            yield TilePicture(self.lease.camera_id, drawing.jpeg(picture))

    def has_gone_silent(self) -> bool:
        return time.monotonic() - self.taken_s > PAUSE_AFTER_S

    def pause(self) -> list[Message]:
        """Open findings are not ended: their people may still be there when the pictures return."""
        return self.records(self.scene.pause())

    def sightings(self) -> dict[UUID, Sighted]:
        return {finding.id: sighted(finding.trace) for finding in self.scene.open_findings()}

    def records(self, findings: list[Finding], report: Report | None = None) -> list[Message]:
        return [self.record(finding, report) for finding in findings]

    def record(self, finding: Finding, report: Report | None) -> FindingRecord:
        is_new = finding.end_s is None and finding.escalated_s is None
        # A fall that is decided because the person is gone shows where they were last seen.
        shown = report if report and finding.track_id in self.scene.cases else self.latest
        return FindingRecord(
            id=finding.id,
            kind=finding.kind,
            low_confidence=self.calibration.doubts(finding.kind),
            camera_id=self.lease.camera_id,
            camera_name=self.lease.name,
            is_demo=self.lease.is_demo,
            worker_id=self.lease.worker_id,
            epoch=self.lease.epoch,
            started_at=wall_time(finding.start_s),
            raised_at=wall_time(finding.raised_s),
            escalated_at=None if finding.escalated_s is None else wall_time(finding.escalated_s),
            ended_at=None if finding.end_s is None else wall_time(finding.end_s),
            snapshot=snapshot(shown, finding) if is_new and shown else b"",
        )
