from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from detector.packs import Figure, read_pack
from detector.vocabulary import CLASSES, Joint
from detector.weights import Models
from tests.support.packs import MAN, write_pack

pytestmark = [pytest.mark.slow, pytest.mark.scoring]
STEPS = 30


@pytest.fixture
def images(tmp_path):
    return list(read_pack(write_pack(tmp_path / "pack.zip", count=1)))


def posed(image):
    box = np.array(MAN["person"], float)
    joints = np.column_stack([np.linspace(box[:2], box[2:], len(Joint)), np.ones(len(Joint))])
    return replace(image, figures=(Figure(box, joints),))


@pytest.mark.parametrize("network", ["detector", "pose"])
def test_the_loss_falls_and_the_weights_load_as_the_runtimes_load_them(
    network, images, tmp_path, monkeypatch
):
    import torch  # takes seconds

    from detector.networks.inference import MODULES
    from detector.networks.openpose import LightOpenPose
    from detector.networks.yolo_bot import yolo_bot
    from detector.training import lessons, loop, pixels, plan

    monkeypatch.setattr(loop, "WARM_UP_STEPS", 3)
    torch.manual_seed(0)
    if network == "detector":
        lesson = lessons.DetectorLesson(yolo_bot(), 96)
    else:
        lesson = lessons.PoseLesson(LightOpenPose(), 64)
    trainer, held = (
        loop.Trainer(lesson, plan.FROM_SCRATCH[network], "cpu"),
        pixels.hold(map(posed, images)),
    )
    losses = [parts.sum().item() for parts in trainer.run(held, np.linspace(0, 1, STEPS), 8)]
    assert np.mean(losses[-5:]) < 0.85 * np.mean(losses[:5])

    loop.save_weights(trainer.average, tmp_path / f"{network}.safetensors", {"size": "64"})
    module = MODULES[network](Models(tmp_path).weights[network])
    assert module(torch.zeros(1, 64, 64, 3, dtype=torch.uint8)).isfinite().all()


def test_a_mosaics_boxes_lie_on_what_they_label(images):
    from torch.utils.data import DataLoader

    from detector.training import mosaics, pixels

    x1, y1, x2, y2 = MAN["person"]
    picture = np.zeros_like(images[0].picture)
    picture[y1:y2, x1:x2] = 255
    image = replace(images[0], picture=picture, boxes=images[0].boxes.of("person"))
    held = pixels.hold([image])
    places, warps, split, truth, _ = next(iter(DataLoader(mosaics.Mosaics(held, 256), 16)))
    greys = mosaics.draw(held.pixels, places, warps, split, 256).mean(1)
    middles = [
        grey[int(top + bottom) // 2, int(left + right) // 2].item()
        for grey, boxes in zip(greys, truth, strict=True)
        for label, left, top, right, bottom in boxes
        if right > left and label == CLASSES.index("person")
    ]
    assert len(middles) > 16
    assert np.mean(np.array(middles) > 0.4) > 0.9


def test_a_set_that_the_device_cannot_hold_passes_through_it_in_shares(images):
    from detector.training import pixels

    shades = [
        replace(images[0], picture=np.full((300, 200 + n, 3), n, np.uint8)) for n in range(12)
    ]
    held, seen = pixels.hold(shades), set()
    for share in islice(pixels.shares(held, "cpu", held.pixels.nbytes // 3), 40):
        assert 0 < len(share.images) <= 4
        for offset, width, height in share.places:
            assert (
                share.pixels.view(-1, 3)[offset : offset + width * height].unique() == width - 200
            )
            seen.add(width)
    assert len(seen) == len(shades)


def test_only_classes_that_are_not_labelled_are_held_to_the_earlier_network():
    import torch

    from detector.training.detector_loss import forgetting, unpacked

    earlier = {"boxes": torch.randn(1, 64, 21), "scores": torch.randn(1, len(CLASSES), 21)}
    unlabelled = torch.tensor([label != "helmet" for label in CLASSES]).float()

    def cost(label):
        scores = earlier["scores"].clone()
        scores[:, CLASSES.index(label)] -= 2
        return forgetting(*unpacked(earlier | {"scores": scores}), earlier, unlabelled).item()

    assert cost("helmet") == pytest.approx(0, abs=1e-5)
    assert cost("belt") > 0.5
