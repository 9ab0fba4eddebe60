import json
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

from detector.video import demo
from detector.vocabulary import CLASSES, Item, Joint, Verdict
from sitesafety import cli
from tests.support.footage import grey, write_video
from tests.support.processes import BIN, ROOT, clean_environment

MAN = pytest.approx([468, 88, 580, 392], abs=25)


@pytest.fixture
def analyze(runtime, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("sitesafety.commands.options.runtime", lambda arguments: runtime)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        parsed = cli.build_parser().parse_args(["analyze", "--json", *map(str, arguments)])
        code, (out, err) = parsed.run(parsed), capsys.readouterr()
        complaints = [
            line for line in err.splitlines() if ": error: " in line or ": warning: " in line
        ]
        return code, [json.loads(line) for line in out.splitlines()], complaints

    return run


@pytest.fixture
def image():
    return Image.fromarray(demo.yard(0))


def standing(seconds=3):
    return [demo.yard(0)] * (10 * seconds)


def test_an_image_gives_detections_and_people_in_source_pixels(analyze, image):
    image.resize((3072, 1728)).save("large.png")
    code, (result,), complaints = analyze("./large.png")
    assert (code, complaints, list(result)) == (0, [], ["file", "detections", "people"])
    assert result["file"] == "./large.png"
    assert all(
        list(d) == ["label", "score", "xyxy"] and d["label"] in CLASSES
        for d in result["detections"]
    )
    (person,) = result["people"]
    assert list(person) == ["xyxy", *Item]
    assert [value / 4 for value in person["xyxy"]] == MAN
    assert person["helmet"] == "missing"
    assert all(person[item] in Verdict for item in Item)


def turned_by_exif(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, exif=exif)


def sixteen_bit_grey(image, path):
    Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257).save(path)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        *[
            (f"a.{suffix}", Image.Image.save)
            for suffix in ("JPG", "webp", "avif", "heic", "bmp", "tiff", "gif")
        ],
        ("phone.jpg", turned_by_exif),
        ("print.jpg", lambda image, path: image.convert("CMYK").save(path)),
        ("alpha.png", lambda image, path: image.convert("RGBA").save(path)),
        ("deep.png", sixteen_bit_grey),
        ("really-a-png.jpg", lambda image, path: image.save(path, "PNG")),
        ("工地 12:30 100%d", lambda image, path: image.save(path, "JPEG")),
    ],
)
def test_an_image_gives_the_same_person_however_it_was_saved(analyze, image, name, save):
    import detector.video.images  # noqa: F401  teaches Pillow HEIC

    save(image, name)
    _, (result,), _ = analyze(name)
    assert [person["xyxy"] for person in result["people"]] == [MAN]


def test_min_score_sets_what_is_listed(analyze, image):
    image.save("a.png")
    low, usual, high = (
        analyze("a.png", *o)[1][0] for o in (["--min-score", "0.01"], [], ["--min-score", "1"])
    )
    assert len(low["detections"]) > len(usual["detections"]) > len(high["detections"]) == 0
    assert (low["people"], high["people"]) == (usual["people"], [])


def test_a_video_gives_incidents_in_media_time(analyze, yard_video):
    code, (result,), complaints = analyze(yard_video, "--require", "helmet")
    assert (code, complaints, list(result)) == (0, [], ["file", "seconds", "incidents"])
    assert result["seconds"] == 18
    helmet, fall = result["incidents"]
    assert helmet == {
        "kind": "no_helmet",
        "start_s": 0,
        "end_s": pytest.approx(18, abs=0.2),
        "raised_s": pytest.approx(2, abs=0.6),
    }
    assert fall["kind"] == "fall"
    assert fall["start_s"] == pytest.approx(demo.TOPPLES_AT_S, abs=0.5)
    assert demo.LANDS_AT_S < fall["raised_s"] < demo.LANDS_AT_S + 1.5
    assert demo.RISES_AT_S < fall["end_s"] < demo.STANDS_AT_S


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mkv", {"codec": "libx265"}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
        ("a.ts", {}),
        ("a.h264", {}),
        ("a.wmv", {"codec": "wmv2"}),
        ("a.gif", {"codec": "gif", "pix_fmt": "rgb8"}),
        ("cam 12:30.mov", {}),
        ("phone.mp4", {"rotation": 90}),
    ],
)
def test_a_video_gives_the_same_incident_however_it_was_saved(analyze, name, options):
    write_video(
        name, [np.rot90(p, -options.get("rotation", 0) // 90) for p in standing()], **options
    )
    code, (result,), complaints = analyze(name, "--require", "helmet")
    assert (code, complaints, result["seconds"]) == (0, [], pytest.approx(3, abs=0.11))
    assert [(i["kind"], i["start_s"]) for i in result["incidents"]] == [("no_helmet", 0)]


def test_each_bad_file_gets_one_line_and_the_rest_still_run(analyze, image, tmp_path):
    image.save("good.jpg")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "nothing").mkdir()
    (tmp_path / "notes.txt").write_text("Shift notes\n" * 500)
    (tmp_path / "page.jpg").write_text("<html>Not found</html>")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:3000])
    (tmp_path / "cut.mp4").write_bytes(
        write_video(tmp_path / "whole.mp4", standing()).read_bytes()[:4000]
    )
    Image.new("1", (12_000, 12_000)).save("huge.png")
    reasons = {
        "absent.jpg": "no such file",
        "empty.mp4": "empty",
        "nothing": "no images or videos",
        "notes.txt": "not an image or video",
        "page.jpg": "not an image or video",
        "cut.jpg": "damaged image",
        "cut.mp4": "too damaged",
        "huge.png": "larger than 120 megapixels",
    }
    code, results, complaints = analyze(*reasons, "good.jpg")
    assert (code, [result["file"] for result in results]) == (1, ["good.jpg"])
    for line, (name, reason) in zip(complaints, reasons.items(), strict=True):
        assert line.startswith(f"{name}: error: ")
        assert reason in line


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) * 2 // 3],
        # Over whole packets: zeros inside one may decode with no error.
        lambda data: data[: len(data) // 2] + bytes(40_000) + data[len(data) // 2 + 40_000 :],
    ],
)
def test_damage_that_decoding_gets_past_is_a_warning(analyze, yard_video, tmp_path, damage):
    (tmp_path / "a.mp4").write_bytes(damage(yard_video.read_bytes()))
    code, (result,), (complaint,) = analyze("a.mp4", "--require", "helmet")
    assert (code, result["incidents"][0]["kind"]) == (0, "no_helmet")
    assert complaint.startswith("a.mp4: warning: ")


def test_out_holds_every_frame_marked_with_its_joints_and_changes_no_result(analyze, tmp_path):
    write_video("a.mp4", standing(6), rate=20)
    assert analyze("a.mp4", "--out", "out") == analyze("a.mp4")
    frames = json.loads((tmp_path / "out/a.joints.json").read_text())["frames"]
    assert [frame["time_s"] for frame in frames] == pytest.approx(np.arange(60) / 20)
    for (person,) in (frame["people"] for frame in frames):
        assert list(person["joints"]) == [joint.name.lower() for joint in Joint]
        assert person["joints"]["head"][:2] == pytest.approx((510, 112), abs=15)
    with av.open("out/a.marked.mp4") as video:
        pictures = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert len(pictures) == 60
    assert (np.abs(pictures[-1] - np.array([247, 181, 56])).sum(2) < 40).sum() > 1000


def test_folders_are_walked_and_no_output_overwrites_another(analyze, image, tmp_path):
    (tmp_path / "site/day 2").mkdir(parents=True)
    for name in ("a.jpg", "a.png", "day 2/a.jpg"):
        image.save(f"site/{name}")
    for clutter in ("._a.jpg", "Thumbs.db", "labels.csv"):
        (tmp_path / "site" / clutter).write_text("x")
    for _ in range(2):
        code, results, _ = analyze("site", "--out", "site/out")
        assert (code, [r["file"] for r in results]) == (
            0,
            ["site/a.jpg", "site/a.png", "site/day 2/a.jpg"],
        )
    marked = {
        str(path.relative_to(tmp_path / "site/out")) for path in tmp_path.rglob("*.marked.jpg")
    }
    assert marked == {"a.marked.jpg", "a-2.marked.jpg", "day 2/a.marked.jpg"}


@pytest.mark.parametrize("size", [(1, 1), (3, 901), (161, 121)])
def test_odd_sizes_are_no_trouble(analyze, size):
    Image.fromarray(grey(9, *size)).save("a.png")
    write_video("b.mkv", [grey(9, *size)] * 3, codec="ffv1", pix_fmt="yuv444p")
    code, (still, video), _ = analyze("a.png", "b.mkv", "--out", "out")
    assert (code, still["people"], video["incidents"]) == (0, [], [])


@pytest.mark.parametrize(
    "options", [["--require", "hat"], ["--min-score", "25"], ["--min-score", "nan"]]
)
def test_a_bad_option_is_refused(analyze, options):
    with pytest.raises(SystemExit, match="2"):
        analyze("a.jpg", *options)


@pytest.mark.parametrize("command", [[BIN / "sitesafety"], [sys.executable, ROOT / "manage.py"]])
def test_the_command_needs_no_data_folder_and_shows_progress(command, runtime, image, tmp_path):
    image.save(tmp_path / "a.png")
    environment = clean_environment(SITESAFETY_DATA_DIR=tmp_path / "data")
    done = subprocess.run(
        [*command, "analyze", "a.png"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "Progress: 1 of 1 files\n")
    assert done.stdout.startswith("a.png: 1 person\n")
    assert "helmet missing" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
