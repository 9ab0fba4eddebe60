"""The targets on falls: at most two labelled clips wrong, and no fall in footage that has none.

python -m benchmarks.falls LABELLED_FOLDER CALM_FOLDER. Exits with 1 if a target is missed.
"""

import json
import sys
from pathlib import Path

from detector.evaluation import clips, labels, replays
from detector.pipeline import Pipeline
from detector.runtimes import open_runtime

MOST_WRONG = {"labelled": 2, "calm": 0}


def main() -> None:
    labelled, calm = map(Path, sys.argv[1:])
    groups = {
        "labelled": labels.read_labels(labelled),
        "calm": [labels.Clip(path, False, "") for path in sorted(calm.iterdir())],
    }
    pipeline, wrong = Pipeline(open_runtime()), {}
    for name, group in groups.items():
        recordings = [clips.record(pipeline, c, replays.PLAIN.frames(c.path)) for c in group]
        wrong[name] = clips.as_raised(recordings)["wrong"]
    print(json.dumps(wrong))
    sys.exit(any(len(wrong[name]) > most for name, most in MOST_WRONG.items()))


if __name__ == "__main__":
    main()
