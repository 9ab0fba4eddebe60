"""The frame of a finding as training needs it: without marks, and with what the networks saw as labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from dashboard.incidents.types import Label
from detector import drawing
from detector.geometry import sizes
from detector.pipeline import Report
from detector.types import Finding

BLURRED_PX, UNBLURRED_PX = 1280, 1920


def labels_of(report: Report, finding: Finding) -> Iterator[Label]:
    scale = report.frame.shape[1::-1] * 2
    for person in report.people:
        body, is_theirs = person.xyxy, person.track_id == finding.track_id
        gear = (
            (name, np.tile(body[:2], 2) + place * np.tile(sizes(body), 2))
            for evidence in person.evidence.values()
            for name, place in evidence.marks
        )
        for name, xyxy in (("person", body), *gear):
            shares = (xyxy / scale).clip(0, 1).round(4)
            if sizes(shares).all():
                yield Label(str(name), shares.tolist(), is_theirs and name == finding.kind)


def for_training(report: Report, finding: Finding) -> dict[str, Any]:
    """Fields of a record. Faces are blurred unless the site keeps them, even where it shows them."""
    is_blurred = not report.scene.rules.trains_on_faces
    overlay = replace(report.overlay(()), faces=report.faces if is_blurred else ())
    picture = overlay.on(report.frame.fitted(BLURRED_PX if is_blurred else UNBLURRED_PX))
    labels = list(labels_of(report, finding))
    return {"frame": drawing.jpeg(picture), "frame_is_blurred": is_blurred, "labels": labels}
