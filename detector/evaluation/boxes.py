"""AP50 of the detector, per class."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from detector.detection import detect
from detector.evaluation.confusion import LABELS, confusion
from detector.geometry import iou
from detector.packs import Labelled
from detector.runtimes import Network
from detector.types import Floats
from detector.vocabulary import CLASSES

SCORE_FLOOR = 0.005
# Shi, Wu, Jin and Song (2022), with BoT, on their own private images.
PAPER = {
    "helmet": 95.8, "no_helmet": 73.5, "gloves": 69.6, "no_gloves": 72.1, "belt": 95.2,
    "no_belt": 95.5, "work_clothes": 98.6, "no_work_clothes": 97.2, "gear": 87.1,
}  # fmt: skip


def hits(found: Floats, labelled: Floats) -> Iterator[bool]:
    """For each found box, best first, whether it is the first to match a labelled one."""
    overlaps = iou(found, labelled)
    for row in overlaps:
        if hit := bool(row.max(initial=0) >= 0.5):
            overlaps[:, row.argmax()] = 0
        yield hit


def precisions(scored_hits: list[tuple[float, bool]]) -> Floats:
    """At each hit, best first: the best precision with at least that recall."""
    found = np.array([hit for _, hit in sorted(scored_hits, key=lambda pair: -pair[0])], bool)
    precision = found.cumsum() / np.arange(1, len(found) + 1)
    return np.maximum.accumulate(precision[::-1])[::-1][found]


def average_precision(scored_hits: list[tuple[float, bool]], wanted: int) -> float:
    return float(precisions(scored_hits).sum() / wanted)


class BoxScore:
    def __init__(self, detector: Network) -> None:
        self.detector = detector
        self.scored: dict[str, list[tuple[float, bool]]] = defaultdict(list)
        self.wanted: Counter[str] = Counter()
        self.confusion = np.zeros((len(LABELS), len(LABELS)), int)

    def add(self, image: Labelled) -> None:
        """A class counts only on the images whose source labels it in full."""
        if not image.known:
            return
        (detections,) = detect(self.detector, [image.picture], SCORE_FLOOR)
        self.confusion += confusion(image, detections)
        for label in image.known:
            found, labelled = detections.of(label), image.boxes.of(label)
            self.scored[label] += zip(
                found.scores.tolist(), hits(found.xyxy, labelled.xyxy), strict=True
            )
            self.wanted[label] += len(labelled)

    def ap50(self) -> dict[str, float]:
        """In percent, with the mean of the gear classes as `gear`."""
        ap50 = {
            c: 100 * average_precision(self.scored[c], self.wanted[c])
            for c in CLASSES
            if self.wanted[c]
        }
        gear = [ap for label, ap in ap50.items() if label != "person"]
        return ap50 | ({"gear": float(np.mean(gear))} if gear else {})

    def curves(self) -> dict[str, list[float]]:
        """Each class's precision at a recall of 0, 2, 4 … 100%."""

        def curve(label: str) -> list[float]:
            reached = np.r_[precisions(self.scored[label]), np.zeros(self.wanted[label])]
            return reached[np.linspace(0, self.wanted[label] - 1, 51).astype(int)].round(3).tolist()

        return {label: curve(label) for label in CLASSES if self.wanted[label]}
