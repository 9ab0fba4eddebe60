"""Fine-tunes for a simulated new camera with helmet labels only, and measures what that gains and costs.

python -m benchmarks.fine_tuning TRAIN_PACK VAL_PACK [OPTION of `train`]...
Exits with 1 if a target is missed.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.night_camera import HELMET, seen_at_night
from detector.drawing import jpeg
from detector.evaluation.boxes import BoxScore
from detector.geometry import centres, sizes
from detector.packs import Labelled, read_pack
from detector.runtimes.pytorch import pytorch_runtime
from detector.vocabulary import CLASSES
from detector.weights import SHIPPED, Models

IMAGES, MOST_SECONDS, MOST_COST = 330, 900, 2
DATA_YAML = "train: ../train/images\nnames: [Hardhat, NO-Hardhat]\n"


def at_night(pack: Path) -> list[Labelled]:
    return [seen_at_night(image) for image in read_pack(pack) if image.known.issuperset(HELMET)]


def write_set(images: list[Labelled], folder: Path) -> None:
    for part in ("images", "labels"):
        (folder / "train" / part).mkdir(parents=True)
    (folder / "data.yaml").write_text(DATA_YAML)
    for number, image in enumerate(images):
        (folder / f"train/images/{number:04}.jpg").write_bytes(jpeg(image.picture))
        boxes, size = image.boxes, image.picture.shape[1::-1]
        labels = boxes.classes - CLASSES.index("helmet")
        rows = np.c_[labels, centres(boxes.xyxy) / size, sizes(boxes.xyxy) / size]
        np.savetxt(folder / f"train/labels/{number:04}.txt", rows, "%g")


def ap50(models: Models, images: Iterable[Labelled]) -> dict[str, float]:
    """In floating point, since rounding to 8 bits alone moves the rarest class by more than the limit."""
    score = BoxScore(pytorch_runtime(models, "cpu").detector)
    for image in images:
        score.add(image)
    return {label: round(ap, 1) for label, ap in score.ap50().items()}


def main() -> None:
    train, val, *options = sys.argv[1:]
    with TemporaryDirectory() as name:
        folder, images = Path(name), at_night(Path(train))
        write_set([images[n] for n in np.linspace(0, len(images) - 1, IMAGES, dtype=int)], folder)
        command = ["train", "detector", folder / "data.yaml", "--out", folder / "out", *options]
        began_s = time.monotonic()
        subprocess.run([sys.executable, "-m", "sitesafety", *map(str, command)], check=True)
        seconds, night = round(time.monotonic() - began_s), at_night(Path(val))
        both = SHIPPED, Models(folder / "out")
        dark = [ap50(models, night) for models in both]
        plain = [ap50(models, read_pack(Path(val))) for models in both]
    others = [label for label in CLASSES if label not in HELMET]
    cost = round(max(plain[0][label] - plain[1][label] for label in others), 1)
    gain = round(dark[1]["gear"] - dark[0]["gear"], 1)
    print(json.dumps({"night": dark, "plain": plain}))
    print(json.dumps({"seconds": seconds, "gain_at_night": gain, "worst_cost_by_day": cost}))
    sys.exit(seconds > MOST_SECONDS or gain <= 0 or cost >= MOST_COST)


if __name__ == "__main__":
    main()
