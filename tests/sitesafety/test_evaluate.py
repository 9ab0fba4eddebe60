"""`evaluate` and `calibrate`, and the figures that the manual states."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from safetensors.numpy import load_file, save_file

from detector.ppe.calibration import Calibration
from detector.video import demo
from detector.vocabulary import Kind
from detector.weights import FOLDER, SHIPPED, Models
from tests.support.footage import shared, write_video
from tests.support.packs import write_pack


def test_a_pack_is_scored_as_text_json_and_a_plot(run, tmp_path):
    text = run("evaluate", write_pack(tmp_path / "a.zip"), "--out", "out", "--variants")
    scores = json.loads((tmp_path / "out/images.json").read_text())
    assert (scores["ap50"]["person"], scores["paper_ap50"]["no_helmet"]) == (100, 73.5)
    helmet = scores["verdicts"]["helmet"]
    assert (helmet["due"], helmet["precision"], helmet["curve"][0]) == (5, 1, [1, 1])
    assert helmet["in_use"]["missing"] == Calibration.load(SHIPPED).checks["helmet"].missing
    assert scores["by_size"]["helmet"]["140"]["due"] == 5
    assert "helmet 5 100.0" in " ".join(text.split())
    assert Image.open(tmp_path / "out/images.png").width > 800


def test_clips_are_scored_beside_the_papers_rule(run, tmp_path):
    write_video("fall.mp4", [demo.yard(4 + n / 10) for n in range(35)])
    write_video("calm.mp4", [demo.yard(0)] * 10)
    shutil.copy("calm.mp4", "mislabelled.mp4")
    (tmp_path / "labels.csv").write_text(
        "file,label,fall_end_s\nfall.mp4,fall,1.8\ncalm.mp4,no_fall\nmislabelled.mp4,fall\n"
    )
    falls = json.loads(run("evaluate", ".", "--json", "--out", "out"))["falls"]
    ours = falls["ours"]
    assert (ours["wrong"], ours["sensitivity"], ours["specificity"]) == (
        ["mislabelled.mp4"],
        0.5,
        1,
    )
    assert 0 < ours["median_delay_s"] < 1.5
    assert falls["the paper's rule"]["wrong"] == ["mislabelled.mp4"]
    assert Image.open(tmp_path / "out/clips.png").width > 800


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("absent.zip", "No such file"),
        ("notes.zip", "not a YOLO .* or a pack"),
        (".", "no labels.csv"),
    ],
)
def test_what_cannot_be_scored_gets_one_line(run, tmp_path, path, message):
    (tmp_path / "notes.zip").write_text("notes")
    with pytest.raises(ValueError, match=f"^{path}: error: .*{message}"):
        run("evaluate", path)


@pytest.mark.slow
@pytest.mark.scoring
def test_new_weights_are_refused_until_they_are_calibrated(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SITESAFETY_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "new").mkdir()
    record = SHIPPED.weights["verifier"].record | {"note": "retrained"}
    save_file(load_file(FOLDER / "verifier.safetensors"), "new/verifier.safetensors", record)
    write_video("a.mp4", [demo.yard(0)] * 30)
    analyze = ("analyze", "a.mp4", "--json", "--weights", "new", "--require", "belt")
    for stored in ((FOLDER / "calibration.json").read_text(), "[]", '{"a":'):
        (tmp_path / "new/calibration.json").write_text(stored)
        with pytest.raises(ValueError, match="Run `sitesafety calibrate`"):
            run(*analyze)

    run("calibrate", write_pack(tmp_path / "a.zip"), "--weights", "new")
    calibration = Calibration.load(Models(tmp_path / "new"))
    assert calibration.checks["helmet"].precision == 1
    assert "helmet" in calibration.low_confidence  # on only five people
    (incident,) = json.loads(run(*analyze))["incidents"]
    assert (incident["kind"], incident["low_confidence"]) == ("no_belt", True)


@pytest.mark.slow
@pytest.mark.scoring
def test_the_stored_calibration_is_what_the_weights_score(run):
    verdicts = json.loads(run("evaluate", shared("data/val.zip"), "--json"))["verdicts"]
    for item, stored in Calibration.load(SHIPPED).checks.items():
        # Processors round differently, which moves a few people across a threshold.
        slack = 0.02 + 4 / stored.due
        assert verdicts[item]["precision"] == pytest.approx(stored.precision, abs=slack)
        assert verdicts[item]["recall"] == pytest.approx(stored.recall, abs=2 * slack)


@pytest.mark.slow
@pytest.mark.scoring
def test_nine_in_ten_fall_clips_are_right_and_the_papers_rule_is_beaten(run):
    falls = json.loads(run("evaluate", shared("clips/falls"), "--json"))["falls"]
    # Rounding on another processor moves a borderline clip or two; `benchmarks.falls` holds the target.
    assert falls["ours"]["accuracy"] > 0.9
    assert falls["ours"]["accuracy"] > falls["the paper's rule"]["accuracy"]


@pytest.mark.slow
@pytest.mark.scoring
def test_the_site_clips_stay_calm_and_nobody_is_accused_over_a_helmet_that_they_wear(run):
    results = map(json.loads, run("analyze", shared("clips/site"), "--json").splitlines())
    kinds = {Path(r["file"]).stem: {Kind(i["kind"]) for i in r["incidents"]} for r in results}
    assert len(kinds) == 7
    alarming = [name for name in kinds if any(kind.is_urgent for kind in kinds[name])]
    assert alarming in ([], ["cctv-pit"], ["concourse-overhead"])  # tiny people, moved by rounding
    accused = {name for name in kinds if Kind.NO_HELMET in kinds[name]}
    assert accused == {"intel-one-by-one", "concourse-overhead"}
