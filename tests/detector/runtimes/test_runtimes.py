import ast
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from detector.crops import Crop, around
from detector.detection import decode, detect
from detector.evaluation.boxes import BoxScore, average_precision
from detector.frames import Frame
from detector.packs import read_pack
from detector.runtimes import cuda_is_usable, openvino
from detector.subjects import Subject
from detector.verification import verify
from detector.video import demo
from detector.video.images import read_image
from detector.vocabulary import CLASSES, QUESTIONS
from detector.weights import FOLDER, SHIPPED
from tests.support.footage import grey, shared, write_video
from tests.support.processes import ROOT, clean_environment


def pytorch(device, **options):
    from detector.runtimes.pytorch import pytorch_runtime  # takes seconds

    return pytorch_runtime(SHIPPED, device, **options)


DETECTOR = SHIPPED.weights["detector"]


def score(detector, pack):
    boxes = BoxScore(detector)
    for image in read_pack(pack):
        boxes.add(image)
    return boxes.ap50()


def cards_mean():
    row = re.search(rf"^\| {DETECTOR.size} px \|.*", (FOLDER / "CARD.md").read_text(), re.M)
    return float(row[0].strip("| ").split("|")[-1].strip("* "))


@pytest.mark.slow
@pytest.mark.scoring
def test_both_runtimes_score_as_the_card_says(runtime):
    pack = shared("data/val.zip")
    on_openvino, on_pytorch = score(runtime.detector, pack), score(pytorch("cpu").detector, pack)
    assert on_openvino["gear"] == pytest.approx(cards_mean(), abs=1)
    assert on_pytorch["gear"] == pytest.approx(on_openvino["gear"], abs=1)
    assert on_pytorch["person"] == pytest.approx(on_openvino["person"], abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("half", [False, True])
def test_pytorch_gives_openvinos_boxes_and_maps(runtime, half):
    other, pictures = pytorch("cpu", half=half), [demo.yard(0), demo.photo(), demo.yard(9)]
    for ours, theirs in zip(
        *(detect(r.detector, pictures, 0.1) for r in (runtime, other)), strict=True
    ):
        assert ours.of("person").scores[:1] == pytest.approx(
            theirs.of("person").scores[:1], abs=0.05
        )
    crop = around(demo.photo(), np.array([50.0, 398, 245, 902]), runtime.pose.size, 1.25).picture
    assert np.abs(runtime.pose([crop])[0] - other.pose([crop])[0]).max() < 0.1
    man = [Subject(Frame(demo.photo(), 0), np.array([50.0, 398, 245, 902]))]
    # Undecided answers, as these are, move most in 8 bits. What that costs is scored on the whole pack.
    assert verify(runtime.verifier, man) == pytest.approx(verify(other.verifier, man), abs=0.2)


@pytest.mark.slow
def test_a_video_is_told_from_an_image_also_beside_pytorch(tmp_path):
    pytorch("cpu")
    assert read_image(write_video(tmp_path / "a.mp4", [grey(9)])) is None


def test_a_warm_start_neither_converts_nor_imports_torch(runtime):
    before = openvino.cached("detector", DETECTOR).stat().st_mtime_ns
    script = """
import sys
from detector.runtimes import open_runtime
open_runtime("cpu")
from openvino_telemetry import Telemetry
print("torch" in sys.modules, Telemetry().consent)"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=clean_environment())
        == b"False False\n"
    )
    assert openvino.cached("detector", DETECTOR).stat().st_mtime_ns == before


def test_one_anchor_can_carry_two_classes():
    output = np.full((4 + len(CLASSES), 21), -20.0)
    output[:4, 5] = 1, 1, 2, 2
    output[[4 + CLASSES.index("belt"), 4 + CLASSES.index("work_clothes")], 5] = 0, 2
    found = decode(output, Crop(grey(0, 32, 32), np.array([[2.0, 0, 100], [0, 2, 0]])), 0.25)
    assert [CLASSES[label] for label in found.classes] == ["work_clothes", "belt"]
    assert found.scores == pytest.approx([0.881, 0.5], abs=1e-3)
    assert found.xyxy.tolist() == [[108, 8, 156, 56]] * 2


def test_average_precision_matches_a_worked_example():
    assert average_precision([(0.7, True), (0.9, True), (0.8, False)], 4) == pytest.approx(
        (1 + 2 / 3) / 4
    )


def test_the_weights_name_the_labels_that_the_code_assumes():
    assert DETECTOR.record["classes"] == ",".join(CLASSES)
    assert SHIPPED.weights["verifier"].record["questions"] == ",".join(QUESTIONS)


def test_the_detector_is_valid_python_3_12_for_gpu_hosts():
    for path in (ROOT / "detector").rglob("*.py"):
        assert ast.parse(path.read_text(), path, feature_version=(3, 12))


@pytest.mark.slow
@pytest.mark.scoring
def test_a_damaged_conversion_is_made_again(runtime, tmp_path, monkeypatch):
    pose = SHIPPED.weights["pose"]
    folder = openvino.cached("pose", pose).parent
    shutil.copytree(folder, tmp_path / folder.name)
    monkeypatch.setenv("SITESAFETY_CACHE_DIR", str(tmp_path))
    numbers = openvino.cached("pose", pose).with_suffix(".bin")
    numbers.write_bytes(bytes(numbers.stat().st_size))
    picture = demo.yard(0)[100 : 100 + pose.size, 440 : 440 + pose.size]
    again = openvino.openvino_runtime(SHIPPED)
    assert again.pose([picture])[0] == pytest.approx(runtime.pose([picture])[0], abs=0.01)


@pytest.mark.slow
@pytest.mark.skipif(not cuda_is_usable(), reason="it needs an NVIDIA GPU")
def test_cuda_graphs_give_each_picture_of_any_batch_its_own_result():
    graphs, plain = pytorch("cuda").detector, pytorch("cpu").detector
    for count in (3, 1, 4, 2):
        pictures = [demo.yard(0)[64:384, 32 * n : 32 * n + 320] for n in range(9, 9 + count)]
        assert np.tanh(graphs(pictures)) == pytest.approx(np.tanh(plain(pictures)), abs=0.1)
