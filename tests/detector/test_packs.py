import json
import zipfile

import pytest

from detector.drawing import jpeg
from detector.errors import Unreadable
from detector.packs import read_pack
from tests.support.footage import grey

RECORD = {"file": "a.jpg", "boxes": [[2, 10, 20, 30, 40]], "known": ["no_helmet"]}


def read(path, index, folder=""):
    with zipfile.ZipFile(path, "w") as pack:
        pack.writestr(f"{folder}a.jpg", jpeg(grey(9)))
        pack.writestr(f"{folder}broken.jpg", "text")
        pack.writestr(f"{folder}index.jsonl", index)
    return list(read_pack(path))


@pytest.mark.parametrize(("form", "folder"), [("{}", ""), ("\ufeff{}\r\n\r\n", "zipped folder/")])
def test_a_pack_reads_the_same_however_it_was_saved(tmp_path, form, folder):
    (image,) = read(tmp_path / "a.zip", form.format(json.dumps(RECORD)), folder)
    assert image.boxes.of("no_helmet").xyxy.tolist() == [[10, 20, 30, 40]]
    assert image.picture.shape == (120, 160, 3)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (RECORD | {"known": ["hardhat"]}, "'hardhat' is none of the classes"),
        (RECORD | {"boxes": [[9, 1, 2, 3, 4]]}, "class must be from 0 to 8"),
        (RECORD | {"boxes": [[1, 0.2, 0.2, 0.5, 0.5]]}, "in pixels"),
        (RECORD | {"boxes": [[1, 50, 50, 20, 30]]}, "in pixels"),
        (RECORD | {"boxes": [[1, 2, 3, 4]]}, "a box must be"),
        (RECORD | {"file": "broken.jpg"}, "broken.jpg is missing or no image"),
        (RECORD | {"file": "absent.jpg"}, "absent.jpg is missing or no image"),
        ({"file": "a.jpg"}, "it has no 'known'"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, record, message):
    with pytest.raises(Unreadable, match=f"index.jsonl, line 2: .*{message}"):
        read(tmp_path / "a.zip", f"{json.dumps(RECORD)}\n{json.dumps(record)}")
