import argparse
import json
import signal
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image

from detector.errors import Unusable
from detector.ppe.calibration import Calibration
from detector.training.plan import Optimiser
from detector.video import demo
from detector.vocabulary import CLASSES
from detector.weights import SHIPPED, Models
from sitesafety.commands import train
from tests.support.bodies import body
from tests.support.datasets import write, yolo
from tests.support.packs import MAN, write_pack
from tests.support.processes import Process, clean_environment, wait_for

QUICK = "--size", 96, "--batch", 2


def plan(*options):
    train.add_arguments(parser := argparse.ArgumentParser())
    given = parser.parse_args([*map(str, options), "data", "--out", "out"])
    return train.plan_of(given, SHIPPED.weights[given.network], on_gpu=False)


def test_the_papers_settings_are_a_preset_and_stock_yolo_a_switch():
    paper = plan("detector", "--preset", "paper", "--architecture", "stock")
    assert (paper.optimiser, paper.batch, paper.epochs) == (Optimiser("sgd", 0.01, 0.0005), 32, 500)
    assert (paper.architecture, paper.from_scratch, paper.seconds) == ("stock", True, None)
    assert plan("detector", "--preset", "paper", "--seconds", 5).epochs is None
    assert (plan("pose").from_scratch, plan("pose").size) == (False, SHIPPED.weights["pose"].size)
    with pytest.raises(Unusable, match="Add --from-scratch"):
        plan("detector", "--architecture", "stock")


@pytest.mark.slow
@pytest.mark.scoring
def test_what_cannot_be_trained_on_is_refused_and_no_weights_are_overwritten(run, tmp_path):
    data = yolo(tmp_path / "set")
    with pytest.raises(ValueError, match="no people with keypoints"):
        run("train", "pose", data, "--out", "out")
    write(data, data.read_text().replace("Hardhat", "head"))
    with pytest.raises(ValueError, match="--map 'head=CLASS'"):
        run("train", "detector", data, "--out", "out")
    write(tmp_path / "out/detector.safetensors", "precious")
    with pytest.raises(ValueError, match=r"holds detector\.safetensors already"):
        run("train", "detector", data, "--out", "out", "--map", "head=no_helmet")


@pytest.mark.slow
@pytest.mark.scoring
def test_a_training_goes_on_after_ctrl_c_and_leaves_weights_that_run(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SITESAFETY_CACHE_DIR", str(tmp_path / "cache"))
    out, pack = tmp_path / "out", write_pack(tmp_path / "pack.zip", count=3)
    command = ["train", "detector", pack, "--out", out, "--epochs", 60, *QUICK]
    with Process(
        ["sitesafety", *command], tmp_path / "log", signal.SIGINT, env=clean_environment()
    ) as first:
        wait_for(lambda: "Training: " in first.output or first.popen.poll(), 900)
        first.popen.send_signal(signal.SIGINT)
        assert first.popen.wait(300) == 130
    assert "The same command goes on" in first.output
    with pytest.raises(ValueError, match="differs in seed"):
        run(*command, "--seed", 1)

    done = subprocess.run(
        ["sitesafety", *map(str, command)], env=clean_environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Going on from the checkpoint" in done.stderr
    scores = json.loads((out / "scores.json").read_text())
    assert (scores["steps"], scores["images"]) == (60, {"train": 2, "val": 1})
    assert scores["losses"]["parts"][-1] == "forgetting"
    assert np.sum(scores["after"]["confusion"], 1)[CLASSES.index("person")] == 1
    assert all(Image.open(out / name).width > 800 for name in ("curves.png", "confusion.png"))
    assert "60 of 2" in (out / "CARD.md").read_text()
    assert not list(out.glob("*.checkpoint"))
    # One image says nothing of any check, so none is made low-confidence by it.
    assert Calibration.load(Models(out)) == Calibration.load(SHIPPED)
    Image.fromarray(demo.yard(0)).save("a.png")
    assert "people" in json.loads(run("analyze", "a.png", "--json", "--weights", out))


@pytest.mark.slow
@pytest.mark.scoring
def test_the_pose_network_trains_on_keypoints(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as pack:
        Image.fromarray(demo.yard(0)).save(tmp_path / "a.jpg")
        pack.write(tmp_path / "a.jpg", "a.jpg")
        person = {"box": MAN["person"], "joints": body(520, 394, 306).joints.tolist()}
        line = json.dumps({"file": "a.jpg", "boxes": [], "known": [], "people": [person]})
        pack.writestr("index.jsonl", f"{line}\n{line}")
    text = run("train", "pose", "pack.zip", "--out", "out", "--epochs", 6, "--batch", 2)
    assert "Joints found" in text
    assert Models(tmp_path / "out").weights["pose"].digest != SHIPPED.weights["pose"].digest
    assert Models(tmp_path / "out").weights["detector"].digest == SHIPPED.weights["detector"].digest
