"""One small data set, as each labelling tool would write it."""

import json

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 200, 100
BOXES = {
    "Hardhat": (20, 10, 60, 30),
    "NO-Safety Vest": (100, 40, 180, 90),
    "Safety Cone": (0, 0, 10, 10),
}


def write(path, text, newline="\n", encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding, newline=newline)
    return path


def picture(path, size=(WIDTH, HEIGHT), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.full((size[1], size[0], 3), 90, np.uint8)).save(path, **options)


def yolo_line(number, box, polygon=False):
    x1, y1, x2, y2 = np.divide(box, (WIDTH, HEIGHT) * 2)
    row = (x1, y1, x2, y1, x2, y2) if polygon else ((x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1)
    return " ".join(map(str, (number, *row)))


def yolo(folder, config=None, layout="{split}/{part}", polygon=False, **saved):
    lines = "\n".join(yolo_line(n, box, polygon) for n, box in enumerate(BOXES.values()))
    for split in ("train", "valid"):
        picture(folder / layout.format(split=split, part="images") / f"{split}.1.JPG")
        write(
            folder / layout.format(split=split, part="labels") / f"{split}.1.txt",
            lines + "\n\n",
            **saved,
        )
    config = config or "train: ../train/images\nval: ../valid/images\ntest: ../test/images"
    return write(folder / "data.yaml", f"{config}\nnames: {list(BOXES)}\n", **saved)


def voc(folder, together=False, size=(WIDTH, HEIGHT)):
    objects = "".join(
        f"<object><name>{name}</name><bndbox>"
        + "".join(
            f"<{k}>{v}</{k}>" for k, v in zip(("xmin", "ymin", "xmax", "ymax"), box, strict=True)
        )
        + "</bndbox></object>\n"
        for name, box in BOXES.items()
    )
    about = f"<filename>C:\\old.jpg</filename><size><width>{size[0]}</width><height>{size[1]}</height></size>"
    for split in ("train", "valid"):
        picture(folder / (split if together else "JPEGImages") / f"{split}.1.jpg")
        text = f"<annotation>{about}\n{objects}</annotation>"
        write(folder / (split if together else "Annotations") / f"{split}.1.xml", text)
    if not together:
        write(folder / "ImageSets/Main/val.txt", "valid.1\n", "\r\n")
    return folder


def coco(folder, roboflow=True, **more):
    for split in ("train", "valid"):
        picture(folder / split / "a.jpg")
        content = {
            "categories": [
                {"id": n, "name": name} for n, name in enumerate(["helmets-vests", *BOXES])
            ],
            "images": [{"id": 7, "file_name": "a.jpg", "width": WIDTH, "height": HEIGHT}],
            "annotations": [
                {"id": n, "image_id": 7, "category_id": n, "bbox": [x1, y1, x2 - x1, y2 - y1]}
                for n, (x1, y1, x2, y2) in enumerate(BOXES.values(), 1)
            ],
        }
        name = (
            f"{split}/_annotations.coco.json"
            if roboflow
            else f"annotations/instances_{split}2017.json"
        )
        write(folder / name, json.dumps(content | more, indent=1), encoding="utf-8-sig")
    return folder
