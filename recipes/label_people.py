"""Copies packs, adding the people whom their sources left out, as DETR finds them.

python -m recipes.label_people DETR_FOLDER OUT_FOLDER PACK...
DETR_FOLDER holds facebook/detr-resnet-50.
"""

import argparse
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torchvision.ops import box_convert
from transformers import DetrForObjectDetection

from detector import crops
from detector.geometry import clipped, iou, share_inside
from detector.networks.imagenet import Standardise
from detector.packs import INDEX, Labelled, read_pack
from detector.types import Floats

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
SIZE, BATCH, DETR_PERSON = 640, 32, 1
SURE, POSSIBLE = 0.93, 0.4
LEFT_ALONE = {"coco", "hand-closeups", "lsp", "lspet"}


@torch.inference_mode()
def people_in(model: Any, images: tuple[Labelled, ...]) -> list[tuple[Floats, Floats]]:
    """The boxes and scores of each image, best first."""
    canvas = np.zeros((len(images), SIZE, SIZE, 3), np.uint8)
    mask = torch.zeros(len(images), SIZE, SIZE, dtype=torch.long)
    for index, image in enumerate(images):
        picture = crops.fitted(image.picture, SIZE)
        canvas[index, : picture.shape[0], : picture.shape[1]] = picture
        mask[index, : picture.shape[0], : picture.shape[1]] = 1
    pixels, mask = torch.from_numpy(canvas).to(DEVICE).permute(0, 3, 1, 2) / 255, mask.to(DEVICE)
    with torch.autocast(DEVICE, torch.float16, enabled=DEVICE == "cuda"):
        output = model(Standardise().to(DEVICE)(pixels) * mask[:, None], mask)
    scores = output.logits.float().softmax(2)[..., DETR_PERSON].cpu().numpy()
    boxes = box_convert(output.pred_boxes.float(), "cxcywh", "xyxy").cpu().numpy()
    found = []
    for image, xyxy, score in zip(images, boxes, scores, strict=True):
        order, shape = np.argsort(-score)[: (score > POSSIBLE).sum()], image.picture.shape
        found.append((clipped(xyxy[order] * ([shape[1], shape[0]] * 2), shape), score[order]))
    return found


def complete(record: dict[str, Any], image: Labelled, xyxy: Floats, scores: Floats) -> None:
    # Some sources draw a person's box tightly, so less overlap with one of theirs means the same person.
    same = 0.25 if "person" in image.known else 0.4
    people, doubt = image.boxes.of("person").xyxy, False
    for box, score in zip(xyxy[:, None], scores, strict=True):
        if (
            max(
                iou(box, people).max(initial=0) / same,
                share_inside(box, people).max(initial=0) / 0.85,
            )
            > 1
        ):
            continue
        if score >= SURE:
            people = np.concatenate([people, box])
            record["boxes"].append([0, *box[0].round(1).tolist()])
        else:
            doubt = True
    # Only where every head has its body can the lack of a box teach that nobody is there.
    heads = image.boxes.of("helmet", "no_helmet").xyxy
    bodiless = (share_inside(heads, people).max(1, initial=0) < 0.6).any()
    if "person" not in image.known and len(people) and not doubt and not bodiless:
        record["known"].append("person")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detr", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("packs", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    model = DetrForObjectDetection.from_pretrained(arguments.detr).float().to(DEVICE).eval()

    def copy(path: Path) -> None:
        with zipfile.ZipFile(path) as pack, zipfile.ZipFile(arguments.out / path.name, "w") as out:
            records = [json.loads(line) for line in pack.read(INDEX).splitlines()]
            if {record["source"] for record in records} - LEFT_ALONE:
                pairs = zip(records, read_pack(path), strict=True)
                for batch in batched((p for p in pairs if p[1].source not in LEFT_ALONE), BATCH):
                    found = people_in(model, tuple(image for _, image in batch))
                    for (record, image), people in zip(batch, found, strict=True):
                        complete(record, image, *people)
            for record in records:
                out.writestr(record["file"], pack.read(record["file"]))
            out.writestr(INDEX, "\n".join(map(json.dumps, records)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(copy, arguments.packs))


if __name__ == "__main__":
    main()
