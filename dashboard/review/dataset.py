"""Reviewed incidents as a YOLO data set, for a labelling tool."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

from django.db.models import Count, Q, QuerySet

from dashboard import spreadsheets
from dashboard.downloads import written
from dashboard.incidents.models import IncidentQuerySet, Review, Sample
from dashboard.incidents.types import Label
from detector.vocabulary import CLASSES

MOST_FRAMES = 2000
IS_FALSE = Q(incident__review=Review.FALSE)
DATA_YAML = f"train: images\nval: images\nnc: {len(CLASSES)}\nnames: [{', '.join(CLASSES)}]\n"
HEADING = "image", "incident", "camera", "kind", "review", "faces"


def samples_of(incidents: IncidentQuerySet) -> QuerySet[Sample]:
    return Sample.objects.usable().filter(incident__in=incidents.exclude(snapshot="").order_by())


def counts(incidents: IncidentQuerySet) -> dict[str, int]:
    return samples_of(incidents).aggregate(
        all=Count("pk"),
        false=Count("pk", filter=IS_FALSE),
        right=Count("pk", filter=~IS_FALSE),
        blurred=Count("pk", filter=Q(is_blurred=True)),
    )


def chosen(incidents: IncidentQuerySet) -> list[Sample]:
    samples = samples_of(incidents).annotate(is_false=IS_FALSE).select_related("incident__site")
    return list(samples.order_by("-is_false", "-incident__raised_at")[:MOST_FRAMES])


def label_file(samples: list[Sample]) -> str:
    """Of incidents on one frame. What was falsely called missing is taken to be worn."""
    wrong = [
        label[:2]
        for sample in samples
        for label in map(Label._make, sample.labels)
        if label.is_accused and sample.incident.review == Review.FALSE
    ]
    lines = []
    for name, xyxy, _ in samples[0].labels:
        number = CLASSES.index(name.removeprefix("no_") if (name, xyxy) in wrong else name)
        x1, y1, x2, y2 = xyxy
        lines.append(
            f"{number} {(x1 + x2) / 2:.5f} {(y1 + y2) / 2:.5f} {x2 - x1:.5f} {y2 - y1:.5f}\n"
        )
    return "".join(lines)


def files_of(samples: list[Sample]) -> Iterator[tuple[str, bytes | str]]:
    by_frame, listed = defaultdict(list), list[tuple[object, ...]]()
    for sample in samples:
        by_frame[sample.sha256].append(sample)
    for same in by_frame.values():
        first = same[0].incident
        stem = f"{first.review}-{first.kind}-{first.pk.hex}"
        try:
            with same[0].file.open() as file:
                yield f"images/{stem}.jpg", file.read()
        except FileNotFoundError:  # deleted since it was listed
            continue
        yield f"labels/{stem}.txt", label_file(same)
        for sample in same:
            i, faces = sample.incident, "blurred" if sample.is_blurred else "unblurred"
            listed.append((f"{stem}.jpg", i.pk, i.camera_name, i.kind, i.review, faces))
    yield "data.yaml", DATA_YAML
    yield "labels/classes.txt", "".join(f"{name}\n" for name in CLASSES)
    yield "incidents.csv", spreadsheets.csv_file([HEADING, *listed])


def as_zip(samples: list[Sample]) -> Iterator[bytes]:
    def write(file: IO[bytes]) -> None:
        with ZipFile(file, "w") as archive:
            for name, content in files_of(samples):
                archive.writestr(name, content)

    return written(write)
