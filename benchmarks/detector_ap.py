"""AP50 per class on a pack of labelled images: python -m benchmarks.detector_ap PACK.zip"""

import argparse
import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from detector.detection import detect
from detector.geometry import iou
from detector.runtimes import Network, open_runtime
from detector.types import Floats, Picture
from detector.vocabulary import CLASSES
from detector.weights import SHIPPED, Models, Weights

SCORE_FLOOR = 0.005


def read_pack(path: Path) -> Iterator[tuple[dict[str, Any], Picture]]:
    with zipfile.ZipFile(path) as pack:
        for record in map(json.loads, pack.read("index.jsonl").splitlines()):
            encoded = np.frombuffer(pack.read(record["file"]), np.uint8)
            yield record, np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))


def hits(found: Floats, labelled: Floats) -> Iterator[bool]:
    """For each found box, best first, whether it is the first to match a labelled one."""
    overlaps = iou(found, labelled)
    for row in overlaps:
        if hit := bool(row.max(initial=0) >= 0.5):
            overlaps[:, row.argmax()] = 0
        yield hit


def average_precision(scored_hits: list[tuple[float, bool]], wanted: int) -> float:
    found = np.array([hit for _, hit in sorted(scored_hits, key=lambda pair: -pair[0])], float)
    precision = found.cumsum() / np.arange(1, len(found) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1] @ found / wanted)


def score(network: Network, pack: Path) -> dict[str, float]:
    """A class counts only on the images whose source labels it in full."""
    scored: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    wanted: Counter[str] = Counter()
    for record, picture in read_pack(pack):
        if not record["known"]:
            continue
        (detections,) = detect(network, [picture], SCORE_FLOOR)
        boxes = np.array(record["boxes"], float).reshape(-1, 5)
        for label in record["known"]:
            found, labelled = detections.of(label), boxes[boxes[:, 0] == CLASSES.index(label), 1:]
            scored[label] += zip(found.scores.tolist(), hits(found.xyxy, labelled), strict=True)
            wanted[label] += len(labelled)
    ap50 = {c: 100 * average_precision(scored[c], wanted[c]) for c in CLASSES if wanted[c]}
    return ap50 | {"gear": float(np.mean([ap for c, ap in ap50.items() if c != "person"]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--weights", type=Path, default=SHIPPED.detector.path)
    arguments = parser.parse_args()
    runtime = open_runtime(models=Models(Weights(arguments.weights), SHIPPED.pose))
    ap50 = {label: round(ap, 1) for label, ap in score(runtime.detector, arguments.pack).items()}
    print(json.dumps({"runtime": runtime.description} | ap50))


if __name__ == "__main__":
    main()
