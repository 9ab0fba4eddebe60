"""The JSON that `analyze` prints and writes."""

from collections.abc import Iterable
from typing import Any

from detector.ppe.calibration import Calibration
from detector.types import Detections, Finding, Floats, Person
from detector.vocabulary import CLASSES, Joint

type Record = dict[str, Any]


def rounded(values: Floats, digits: int = 1) -> list[float]:
    return [round(value, digits) for value in values.tolist()]


def image(file: str, detections: Detections, people: Iterable[Person]) -> Record:
    rows = zip(detections.classes, rounded(detections.scores, 4), detections.xyxy, strict=True)
    return {
        "file": file,
        "detections": [
            {"label": CLASSES[label], "score": score, "xyxy": rounded(xyxy)}
            for label, score, xyxy in rows
        ],
        "people": [{"xyxy": rounded(person.xyxy), **person.verdicts} for person in people],
    }


def video(file: str, seconds: float, ended: Iterable[Finding], calibration: Calibration) -> Record:
    def incident(finding: Finding) -> Record:
        times = {
            name: getattr(finding, name) for name in ("start_s", "end_s", "raised_s", "escalated_s")
        }
        doubt = {"low_confidence": True} if calibration.doubts(finding.kind) else {}
        return (
            {"kind": finding.kind}
            | {name: round(s, 2) for name, s in times.items() if s is not None}
            | doubt
        )

    incidents = [
        incident(finding) for finding in sorted(ended, key=lambda finding: finding.raised_s)
    ]
    return {"file": file, "seconds": round(seconds, 2), "incidents": incidents}


def joints(time_s: float, people: Iterable[Person]) -> Record:
    def named(person: Person) -> Record:
        return {
            joint.name.lower(): rounded(row, 2) if row[2] else None
            for joint, row in zip(Joint, person.joints, strict=True)
        }

    return {
        "time_s": round(time_s, 3),
        "people": [
            {"track": p.track_id, "xyxy": rounded(p.xyxy), "joints": named(p)} for p in people
        ],
    }
