import json
import zipfile

import numpy as np

from detector.drawing import jpeg
from detector.video import demo
from detector.vocabulary import CLASSES

MAN = {
    "person": (464, 88, 582, 394),
    "no_helmet": (495, 88, 530, 130),
    "no_work_clothes": (470, 130, 555, 265),
}


def write_pack(path, count=5):
    """The demo's bare-headed man, in a different place on each image."""
    known, records = [*MAN, "helmet", "work_clothes"], []
    with zipfile.ZipFile(path, "w") as pack:
        for number in range(count):
            shift = -60 * number
            pack.writestr(f"{number}.jpg", jpeg(np.roll(demo.yard(0), shift, axis=1)))
            boxes = [
                [CLASSES.index(label), x1 + shift, y1, x2 + shift, y2]
                for label, (x1, y1, x2, y2) in MAN.items()
            ]
            records.append(json.dumps({"file": f"{number}.jpg", "boxes": boxes, "known": known}))
        pack.writestr("index.jsonl", "\n".join(records))
    return path
