"""Whatever the project's own parsers are fed, they give a result or their own error, and nothing else."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pytest
from django.core.exceptions import ValidationError
from django.core.files import File
from hypothesis import given, settings
from hypothesis import strategies as some

from dashboard.cameras import addresses, paths, sheets
from dashboard.incidents import paging
from dashboard.incidents.models import Incident
from dashboard.incidents.ranges import ranged
from dashboard.incidents.types import FindingRecord
from dashboard.zones import outlines
from detector.datasets import open_data
from detector.drawing import jpeg
from detector.errors import Unreadable
from detector.evaluation.labels import read_labels
from sitesafety.worker.spool import Spool
from tests.support import datasets
from tests.support.footage import grey
from tests.support.records import finding

ODD = [
    *"@:/[]%?#,;\"'\\\t\r\n\0 -.<>&{}",
    "",
    "nan",
    "1e999",
    "-1",
    "9" * 30,
    "null",
    "[]",
    "٣",
    "\ufeff",
]
LEAVES = some.sampled_from(
    [None, True, 0, -1, 1e308, float("nan"), 10**400, "", "a", "1", [], {}, [[]], [1] * 4]
)


@some.composite
def mutated(draw, text):
    for _ in range(draw(some.integers(1, 4))):
        start = draw(some.integers(0, len(text)))
        piece = draw(some.sampled_from(ODD) | some.text(max_size=3))
        text = text[:start] + piece + text[start + draw(some.integers(0, 6)) :]
    return text


@some.composite
def misshapen(draw, value):
    """JSON that is still well-formed, with something of another type somewhere in it."""
    if not (value and isinstance(value, dict | list)) or not draw(some.integers(0, 5)):
        return draw(LEAVES)
    key = draw(some.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    (copy := value.copy())[key] = draw(misshapen(value[key]))
    return copy


def spoiled(text, is_json):
    return mutated(text) | misshapen(json.loads(text)).map(json.dumps) if is_json else mutated(text)


@settings(max_examples=500)
@given(mutated("rtsp://user:canary@cam.example:554/a/b?c=d") | mutated("http://[fd00::1]/x"))
def test_an_address_is_refused_without_being_quoted_or_can_be_shown(text):
    with suppress(ValidationError):
        try:
            address = addresses.parse_url(text)
        except ValidationError as error:
            assert "canary" not in str(error)  # noqa: PT017
            raise
        assert address.host
        assert addresses.parse_url(address.urls[0]) == address
        paths.suggested_name(address.location, address.password)
        assert address.password != "canary" or "canary" not in paths.shown(
            address.location, "", "canary"
        )


@given(some.text(min_size=1, max_size=20).filter(str.isprintable))
def test_any_password_survives_an_address(password):
    assert addresses.parse_url(f"rtsp://a:{quote(password, safe='')}@cam/x").password == password


@settings(max_examples=200)
@given(mutated('name;address\r\n"Gate";rtsp://a\r\nYard;rtsp://b').map(str.encode) | some.binary())
def test_a_sheet(data):
    with suppress(ValidationError):
        assert sheets.read(data, {"name": "name", "address": "address"}, ["name", "address"]).rows


@settings(max_examples=300)
@given(mutated("10,10 90.5,10 90,90 10,90"))
def test_an_outline_reads_back_as_it_is_written(text):
    outline = None
    with suppress(ValidationError):
        outline = outlines.parse(text)
    assert not outline or outlines.parse(outlines.as_text(outline)) == outline


@settings(max_examples=300)
@given(mutated("bytes=2-7") | mutated("bytes=-3"))
def test_a_range_gives_the_bytes_that_it_names(header):
    response = ranged(File(io.BytesIO(content := b"0123456789")), header, "video/mp4")
    if response.status_code == 206:
        first, last = map(int, response["Content-Range"][6:-3].split("-"))
        assert response.content == content[first : last + 1]
    else:
        assert (response.status_code, response.content) in ((200, content), (416, b""))


@given(mutated("1799419163000000_0123456789abcdef0123456789abcdef"))
def test_a_cursor(db, cursor):
    with suppress(ValidationError):
        assert not paging.after(Incident.objects.all(), cursor)


@given(mutated("file,label,fall_end_s\na.mp4,fall,1.5\n"))
def test_the_labels_of_clips(text):
    with TemporaryDirectory() as name, suppress(Unreadable):
        Path(name, "a.mp4").touch()
        Path(name, "labels.csv").write_text(text)
        assert [clip.path.name for clip in read_labels(Path(name))] == ["a.mp4"]


def read_all(path):
    with suppress(Unreadable), open_data(path, {}) as data:
        for image in (*data.train, *data.val):
            assert (image.boxes.xyxy[:, 2:] >= image.boxes.xyxy[:, :2]).all()
            assert (abs(image.boxes.xyxy) < 1e6).all()
            assert 0 <= image.weight < 1e9


@pytest.mark.parametrize(
    ("write_set", "name"),
    [
        (datasets.yolo, "data.yaml"),
        (datasets.yolo, "train/labels/train.1.txt"),
        (datasets.voc, "Annotations/train.1.xml"),
        (datasets.coco, "train/_annotations.coco.json"),
    ],
)
@settings(max_examples=200)
@given(data=some.data())
def test_a_data_set(tmp_path, write_set, name, data):
    path = write_set(tmp_path / "a/b/c")
    file = tmp_path / "a/b/c" / name
    file.write_text(data.draw(spoiled(file.read_text("utf-8-sig"), name.endswith("json"))))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:  # so that no path leads out of it
        for each in (path if path.is_dir() else path.parent).rglob("*"):
            archive.write(each, each.relative_to(tmp_path))
    read_all(tmp_path / "a.zip")


PERSON = {"box": [1, 2, 30, 40], "joints": [[1, 2, 1]] * 14}
RECORD = {
    "file": "a.jpg",
    "boxes": [[2, 10, 20, 30, 40]],
    "known": ["helmet"],
    "people": [PERSON],
    "weight": 1,
}


@settings(max_examples=400)
@given(spoiled(json.dumps(RECORD), is_json=True))
def test_a_pack(tmp_path, index):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as pack:
        pack.writestr("a.jpg", jpeg(grey(9)))
        pack.writestr("index.jsonl", index)
    read_all(tmp_path / "a.zip")


@settings(max_examples=200)
@given(some.data())
def test_a_spoiled_record_in_the_spool_blocks_no_other(transactional_db, media, data):
    from dashboard.incidents.store import store

    with TemporaryDirectory() as name:
        spoilt = data.draw(spoiled(finding().to_json(), is_json=True))
        Path(name, "0.json").write_text(spoilt)
        (spool := Spool(Path(name), FindingRecord)).put(sound := finding())
        spool.drain(store)
    assert Incident.objects.filter(pk=sound.id).exists()
