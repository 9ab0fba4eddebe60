"""Between findings, which go by the monotonic clock, and what the database keeps of them."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from dashboard.cameras.types import Lease
from dashboard.incidents.types import FindingRecord, Ongoing, Sighted
from detector import drawing
from detector.geometry import footing
from detector.pipeline import Pipeline, Report
from detector.rules import Rule, Zone, ZoneKind
from detector.types import Finding, Trace
from sitesafety.worker import samples

SNAPSHOT_PX = 1280
SOME_TRIAL = Zone(ZoneKind.GEAR, (), is_trial=True)  # the incident has its real zone already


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
    rule = Rule(incident.kind, SOME_TRIAL if incident.is_trial else None)
    return Finding(rule, 0, *times, trace, escalated_s, id=incident.id)


def described(rule: Rule, lease: Lease) -> dict[str, Any]:
    if zone := rule.zone:
        return {
            "zone": zone.name,
            "zone_id": zone.id,
            "version": zone.version,
            "outline": zone.outline,
        }
    rules = lease.rules
    return {
        "version": lease.version,
        "required": rules.required,
        "down_after_s": rules.down_after_s,
    }


def of_camera(finding: Finding, lease: Lease) -> dict[str, Any]:
    return {
        "id": finding.id,
        "rule": described(finding.rule, lease),
        "camera_id": lease.camera_id,
        "camera_name": lease.name,
        "site_id": lease.site_id,
        "origin": "trial" if finding.rule.is_trial else lease.origin,
        "worker_id": lease.worker_id,
        "epoch": lease.epoch,
    }


def snapshot(report: Report, finding: Finding) -> bytes:
    """Only the person whom the finding is about is marked."""
    people = [
        replace(p, alarms=(finding.kind,)) for p in report.people if p.track_id == finding.track_id
    ]
    return drawing.jpeg(report.shown(people, SNAPSHOT_PX))


def record_of(
    finding: Finding,
    pipeline: Pipeline,
    shown: Report | None,
    jpeg: bytes,
    clock: Callable[[float], datetime],
    about: dict[str, Any],
) -> FindingRecord:
    """`about` has the fields that say where it comes from."""
    spot, zone, xyxy = None, "", finding.trace.xyxy
    if shown and jpeg:
        about = about | samples.for_training(shown, finding)
    if shown:
        shape = shown.frame.shape
        spot = (xyxy / (shape[1::-1] * 2)).clip(0, 1).round(3).tolist()
        zone = shown.scene.rules.place_at(footing(xyxy, shape))
    return FindingRecord(
        kind=finding.kind,
        model_version=pipeline.version,
        low_confidence=pipeline.calibration.doubts(finding.kind),
        started_at=clock(finding.start_s),
        raised_at=clock(finding.raised_s),
        escalated_at=None if finding.escalated_s is None else clock(finding.escalated_s),
        ended_at=None if finding.end_s is None else clock(finding.end_s),
        spot=spot,
        zone=zone,
        snapshot=jpeg,
        **about,
    )
