"""How many labelled faces the blur covers on still pictures, where it has no track to help it.

python -m benchmarks.faces PACK
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from detector.geometry import contains, sizes
from detector.packs import Labelled, read_pack
from detector.pipeline import Pipeline
from detector.rules import Rules
from detector.runtimes import open_runtime
from detector.types import Floats

MIN_HEAD_PX = 24  # a smaller face shows little of who it is
NOSE, CROWN = np.array([0.5, 0.65]), np.array([0.5, 0.2])  # within a head's box


def spots(image: Labelled, label: str, share: Floats) -> Iterator[Floats]:
    boxes = image.boxes.of(label).xyxy
    return (xyxy[:2] + share * sizes(xyxy) for xyxy in boxes if sizes(xyxy)[0] >= MIN_HEAD_PX)


def main() -> None:
    pipeline, covered = Pipeline(open_runtime()), defaultdict[str, list[bool]](list)
    for image in read_pack(Path(sys.argv[1])):
        points = {
            "bare_faces": [*spots(image, "no_helmet", NOSE)],
            "helmets": [*spots(image, "helmet", CROWN)],
        }
        if any(points.values()):
            blurred = pipeline.inspect(image.picture, Rules()).faces
            for name, found in points.items():
                covered[name] += [any(contains(xyxy, point) for xyxy in blurred) for point in found]
    print(
        json.dumps(
            {
                name: {"count": len(hits), "blurred": round(np.mean(hits), 3)}
                for name, hits in covered.items()
            }
        )
    )


if __name__ == "__main__":
    main()
