import pytest

from detector.errors import Unreadable
from detector.evaluation.labels import Clip, read_labels

HEADING = "file,label,fall_start_s,fall_end_s\n"
CLEAN = HEADING + "s1-fall-1.mp4,fall,2.5,3\ns2-walk-1.mp4,no_fall,,\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        for name in ("s1-fall-1.mp4", "s2-walk-1.mp4"):
            (tmp_path / name).touch()
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return read_labels(tmp_path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("2.5", "2,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", ").replace("no_fall", "No fall").replace("label", "Label"),
        "Staged clips,,,\n\n" + CLEAN + ",,,\n",
        CLEAN.replace("no_fall,,", "no_fall"),
    ],
)
def test_labels_as_people_save_them_mean_the_same(read, tmp_path, text):
    assert read(text) == [
        Clip(tmp_path / "s1-fall-1.mp4", True, "s1", 2.5, 3),
        Clip(tmp_path / "s2-walk-1.mp4", False, "s2"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no heading"),
        (HEADING, "lists no clip"),
        (CLEAN.replace("no_fall", "maybe"), "line 3: the label is 'maybe'"),
        (CLEAN.replace("walk", "run"), "line 3: there is no file 's2-run-1.mp4'"),
        (CLEAN.replace("2.5", "2,5"), "line 2: it has more cells"),
        (CLEAN.replace("2.5", '"2,500"'), "line 2: fall_start_s is '2,500'"),
        (CLEAN + "s2-walk-1.mp4,fall", "line 4: s2-walk-1.mp4 is listed twice"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(Unreadable, match=message):
        read(text)


def test_another_encoding_is_named(read):
    with pytest.raises(Unreadable, match="save it as CSV UTF-8"):
        read(CLEAN, "utf-16")
