"""Between findings, which go by the monotonic clock, and what the database keeps of them."""

import time
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from dashboard.cameras.types import Lease
from dashboard.incidents.types import FindingRecord, Ongoing, Sighted
from detector.pipeline import Pipeline
from detector.rules import Rule, Zone, ZoneKind
from detector.types import Finding, Trace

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


def record_of(
    finding: Finding,
    lease: Lease,
    pipeline: Pipeline,
    snapshot: bytes,
    shape: tuple[int, ...] | None,
) -> FindingRecord:
    spot = (finding.trace.xyxy / (shape[1::-1] * 2)).clip(0, 1).round(3).tolist() if shape else None
    return FindingRecord(
        id=finding.id,
        kind=finding.kind,
        rule=described(finding.rule, lease),
        model_version=pipeline.version,
        low_confidence=pipeline.calibration.doubts(finding.kind),
        camera_id=lease.camera_id,
        camera_name=lease.name,
        site_id=lease.site_id,
        origin="trial" if finding.rule.is_trial else "demo" if lease.is_demo else "live",
        worker_id=lease.worker_id,
        epoch=lease.epoch,
        started_at=wall_time(finding.start_s),
        raised_at=wall_time(finding.raised_s),
        escalated_at=None if finding.escalated_s is None else wall_time(finding.escalated_s),
        ended_at=None if finding.end_s is None else wall_time(finding.end_s),
        spot=spot,
        snapshot=snapshot,
    )
