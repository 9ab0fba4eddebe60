"""Cuts the verifier's training crops: labelled boxes, and the detector's mistakes as counter-examples.

python -m detector.training.verifier_samples OUT_FOLDER PACK...
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from detector import crops
from detector.detection import detect
from detector.geometry import iou, longer_side, share_inside
from detector.packs import Labelled, read_pack
from detector.runtimes import Network, open_runtime
from detector.types import Detections, Floats
from detector.vocabulary import Answer, Item, Kind

# Cut wider and larger than the network sees, to leave room for shifting and turning.
SIZE, CONTEXT = 112, 1.9
MIN_SIDE_PX = {"person": 40, Item.HELMET: 9, Item.GLOVES: 10, Item.BELT: 24, Item.WORK_CLOTHES: 20}
MISTAKE_SCORE, HEAD_SCORE = 0.06, 0.1
OMISSION_SCORE = 0.2  # a surer box with no label is more often the labeller's mistake
MOST_OF_A_KIND = 3  # from one picture

type Sample = tuple[str, Answer, Floats]


def people(image: Labelled, found: Detections) -> Iterator[Sample]:
    labelled, boxes = image.boxes.of("person").xyxy, found.of("person").xyxy
    yield from (("person", Answer.YES, xyxy) for xyxy in labelled)
    if "person" in image.known:
        # Sources leave many people unlabelled, so a box with a head in it is no mistake.
        heads = found.of(Item.HELMET, Kind.NO_HELMET).at_least(HEAD_SCORE).xyxy
        headless = share_inside(heads, boxes).max(0, initial=0) < 0.5
        mistaken = headless & (iou(boxes, labelled).max(1, initial=0) < 0.15)
        yield from (("person", Answer.NEITHER, xyxy) for xyxy in boxes[mistaken])


def gear(image: Labelled, found: Detections, item: Item) -> Iterator[Sample]:
    worn, bare = image.boxes.of(item).xyxy, image.boxes.of(item.violation).xyxy
    yield from ((item, Answer.YES, xyxy) for xyxy in worn)
    yield from ((item, Answer.NO, xyxy) for xyxy in bare)
    if {item, item.violation} <= image.known:
        boxes = found[found.scores < OMISSION_SCORE].of(item, item.violation).xyxy
        mistaken = iou(boxes, np.r_[worn, bare]).max(1, initial=0) < 0.02
        yield from ((item, Answer.NEITHER, xyxy) for xyxy in boxes[mistaken])


def samples(image: Labelled, detector: Network, rng: np.random.Generator) -> Iterator[Sample]:
    (found,) = detect(detector, [image.picture], MISTAKE_SCORE)
    for group in (people(image, found), *(gear(image, found, item) for item in Item)):
        large = [sample for sample in group if longer_side(sample[2]) >= MIN_SIDE_PX[sample[0]]]
        for answer in Answer:
            alike = [sample for sample in large if sample[1] is answer]
            yield from (alike[index] for index in rng.permutation(len(alike))[:MOST_OF_A_KIND])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("packs", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    detector, rng = open_runtime().detector, np.random.default_rng(0)
    with (
        (arguments.out / "crops.u8").open("wb") as pixels,
        (arguments.out / "labels.jsonl").open("w") as labels,
    ):
        for image in tqdm(i for pack in arguments.packs for i in read_pack(pack) if i.known):
            for question, answer, xyxy in samples(image, detector, rng):
                pixels.write(crops.around(image.picture, xyxy, SIZE, CONTEXT).picture.tobytes())
                print(json.dumps([question, int(answer), image.source]), file=labels)


if __name__ == "__main__":
    main()
