import json
import shutil
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from detector.datasets import open_data
from detector.datasets.names import mapping_of
from detector.errors import Unreadable
from detector.vocabulary import CLASSES, Joint
from tests.support.datasets import BOXES, coco, picture, voc, write, yolo
from tests.support.packs import write_pack

ULTRALYTICS = {"layout": "{part}/{split}"}
FORMS = {
    "roboflow": yolo,
    "its folder": lambda folder: yolo(folder).parent,
    "its zip": lambda folder: Path(
        shutil.make_archive(f"{folder}", "zip", yolo(folder).parents[1], "set")
    ),
    "polygons": partial(yolo, polygon=True),
    "saved on Windows": partial(
        yolo,
        config="train: C:\\set\\train\\images\nval: valid\\images",
        newline="\r\n",
        encoding="utf-8-sig",
    ),
    "ultralytics": partial(
        yolo, config="path: ../gone\ntrain: images/train\nval: images/valid", **ULTRALYTICS
    ),
    "a script that must not run": partial(
        yolo, config="train: [images/train]\nval: images/valid\ndownload: exit(1)", **ULTRALYTICS
    ),
    "voc": voc,
    "voc by roboflow": partial(voc, together=True),
    "voc without sizes": partial(voc, size=(0, 0)),
    "coco by roboflow": coco,
    "coco": partial(coco, roboflow=False),
}


def read(path, **told):
    with open_data(path, told) as data:
        return data, list(data.train), list(data.val)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_labels(tmp_path, form):
    data, (train,), (val,) = read(FORMS[form](tmp_path / "set"))
    assert data.classes == {
        "Hardhat": ("helmet", 2),
        "NO-Safety Vest": ("no_work_clothes", 2),
        "Safety Cone": (None, 2),
    }
    for image in (train, val):
        assert image.known == {"helmet", "no_work_clothes"}
        assert [CLASSES[label] for label in image.boxes.classes] == ["helmet", "no_work_clothes"]
        assert image.boxes.xyxy == pytest.approx(np.array([*BOXES.values()][:2]))


def test_a_list_of_images_and_an_image_without_labels(tmp_path):
    path = yolo(tmp_path, "train: train.txt")
    picture(tmp_path / "train/images/empty.png")
    write(
        tmp_path / "train.txt",
        "./train/images/train.1.JPG\n/content/set/train/images/empty.png\n",
        "\r\n",
    )
    _, (labelled, empty), val = read(path)
    assert (len(labelled.boxes), len(empty.boxes), empty.known, val) == (2, 0, labelled.known, [])


def test_images_that_are_trained_on_are_never_scored_on(tmp_path):
    assert read(yolo(tmp_path, "train: train/images\nval: train/images"))[2] == []
    with open_data(write_pack(tmp_path / "pack.zip", count=3), {}) as data:
        train, val = data.train.split()
        lefts = [[image.boxes.xyxy[0, 0] for image in part] for part in (train, val)]
    assert lefts == [[464, 344], [404]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("7 0.5 0.5 0.1 0.1", "class 7 is not among the 3"),
        ("0 0,5 0,5 0,1 0,1", "with a point for decimals"),
        ("0 0.5 0.5 0.1", "a class with x, y, width and height"),
        ("0 50 50 10 10", "not pixels"),
        ("0 0.5 0.5 -0.1 0.1", "negative"),
        ("0 nan 0.5 0.1 0.1", "four numbers"),
    ],
)
def test_a_broken_label_is_named_by_file_and_line(tmp_path, line, message):
    path = yolo(tmp_path)
    write(tmp_path / "valid/labels/valid.1.txt", f"0 0.5 0.5 0.1 0.1\n\n{line}")
    with pytest.raises(Unreadable, match=f"^valid/labels/valid.1.txt, line 3: .*{message}"):
        read(path)


def test_all_broken_images_are_named_at_once(tmp_path):
    path, images = yolo(tmp_path), tmp_path / "train/images"
    write(images / "notes.jpg", "notes")
    (images / "cut.jpg").write_bytes((images / "train.1.JPG").read_bytes()[:700])
    write(images / "._train.1.JPG", "left by a Mac")
    with pytest.raises(
        Unreadable, match=r"2 faults\n.*cut.jpg: a damaged image.*\n.*notes.jpg: not an image"
    ):
        read(path)


@pytest.mark.parametrize(
    ("write_set", "name", "old", "new", "message"),
    [
        (voc, "Annotations/train.1.xml", "<xmin>100", "<xmin>", r"train.1.xml, line 3: .*numbers"),
        (
            voc,
            "Annotations/train.1.xml",
            "Cone</name>",
            "Cone",
            r"train.1.xml, line 4: .*well-formed",
        ),
        (voc, "Annotations/train.1.xml", "<width>200", "<width>50", r"train.1.jpg: .*its rotation"),
        (
            coco,
            "train/_annotations.coco.json",
            '"category_id": 2',
            '"category_id": 9',
            "annotation 2: category 9",
        ),
        (
            coco,
            "train/_annotations.coco.json",
            "a.jpg",
            "b.jpg",
            "image 7: no file is called b.jpg",
        ),
        (
            coco,
            "train/_annotations.coco.json",
            '"id": 7,',
            '"id": 7',
            r"json, line \d+: it is not JSON",
        ),
        (yolo, "data.yaml", "val: ", "val: [", r"data.yaml, line \d: it is not YAML"),
        (yolo, "data.yaml", "../train/", "../gone/", r"data.yaml: ../gone/images does not exist"),
    ],
)
def test_other_faults_are_named_with_their_place(tmp_path, write_set, name, old, new, message):
    path = write_set(tmp_path)
    write(tmp_path / name, (tmp_path / name).read_text().replace(old, new))
    with pytest.raises(Unreadable, match=message):
        read(path)


def test_labels_follow_a_photos_rotation_and_its_size(tmp_path):
    path, exif = voc(tmp_path), Image.Exif()
    exif[0x0112] = 6
    picture(tmp_path / "JPEGImages/train.1.jpg", (200, 400), exif=exif)
    (image,) = read(path)[1]
    assert (image.picture.shape, image.boxes.xyxy[0].tolist()) == ((200, 400, 3), [40, 20, 120, 60])


def test_cocos_keypoints_become_our_joints_and_a_crowd_is_no_absence(tmp_path):
    points = np.c_[np.arange(17) * 10, np.full(17, 50), np.full(17, 2)]
    points[16] = 0
    person = {"image_id": 7, "category_id": 1, "bbox": [0, 0, 190, 90]}
    annotations = [person | {"keypoints": points.ravel().tolist()}, person | {"iscrowd": 1}]
    coco(tmp_path, categories=[{"id": 1, "name": "person"}], annotations=annotations)
    _, (image,), val = read(tmp_path / "train/_annotations.coco.json")
    (figure,) = image.figures
    wanted = [Joint.HEAD, Joint.NECK, Joint.L_SHOULDER, Joint.L_ANKLE, Joint.R_ANKLE]
    assert figure.joints[wanted].tolist() == [
        [20, 50, 1],
        [55, 50, 1],
        [50, 50, 1],
        [150, 50, 1],
        [0, 0, 0],
    ]
    assert (image.known, val) == (set(), [])


def test_an_archive_reaches_nothing_outside_itself_and_does_not_explode(tmp_path):
    yolo(tmp_path / "private")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(
            "data.yaml", json.dumps({"train": f"{tmp_path}/private/train/images", "names": ["a"]})
        )
    with pytest.raises(Unreadable, match="does not exist"):
        read(tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "b.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros", bytes(2**26 + 1))
    with pytest.raises(Unreadable, match="would grow"):
        read(tmp_path / "b.zip")


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("helmet", "Hardhat|hard-hat|Safety Helmets|With Helmet|yellow helmet|helmet_on|安全帽"),
        ("no_helmet", "NO-Hardhat|no_helmet|NoHelmet|nohelmet|Without Helmet|bare head|未戴安全帽"),
        (
            "work_clothes",
            "Safety Vest|vests|reflective_vest|hi-vis vest|Workwear|reflective_clothes",
        ),
        ("no_work_clothes", "NO-Safety Vest|no-vest|novest|no_work_clothes"),
        ("belt", "harness|Safety Harness|safety_belt|belt"),
        ("no_belt", "no-harness|no_belt"),
        ("gloves", "Gloves|glove"),
        ("no_gloves", "NO-Gloves|bare_hand"),
        ("person", "Person|worker|people"),
        (None, "Mask|NO-Mask|machinery|boots|no_boots|goggles|harvester|notebook"),
    ],
)
def test_usual_names_are_mapped(label, names):
    mapping = mapping_of([*names.split("|"), "human"], {})
    assert mapping == dict.fromkeys(names.split("|"), label) | {"human": "person"}


@pytest.mark.parametrize("names", [["head"], ["none"], ["helmet worn wrongly"], ["hat", "person"]])
def test_an_ambiguous_name_gets_a_message_and_an_option(names):
    with pytest.raises(
        Unreadable, match=f"different things by .*'{names[-1]}'.* --map '{names[0]}=CLASS'"
    ):
        mapping_of(["helmet", *names], {})
    told = {name.upper(): "no_helmet" for name in names} | {"helmet": "ignore"}
    assert mapping_of(["helmet", *names], told) == {"helmet": None} | dict.fromkeys(
        names, "no_helmet"
    )
