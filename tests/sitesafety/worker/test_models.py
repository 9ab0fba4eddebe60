"""From the models page to the weights that a worker uses, with the worker's part run in this process."""

import json
import pickle
import shutil

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from safetensors.numpy import save

from dashboard.audit.models import Entry
from dashboard.incidents import handling, store
from dashboard.incidents.models import Incident, Review
from dashboard.sites.models import Site
from dashboard.weights import trials
from dashboard.weights.forms import ImagesForm
from dashboard.weights.models import WeightSet
from dashboard.weights.types import Result
from detector.drawing import jpeg
from detector.errors import Unreadable, Unusable
from detector.ppe.calibration import UNCALIBRATED
from detector.video import demo
from detector.vocabulary import Device
from detector.weights import SHIPPED
from sitesafety.worker import examiner, loading
from sitesafety.worker.messages import Networks
from tests.support.packs import MAN, write_pack
from tests.support.processes import wait_for
from tests.support.records import add_camera, finding
from tests.support.weights import altered

INSTALLED = Networks(Device.CPU, None, None)


@pytest.fixture
def upload(admin_client, media):
    def upload(content, path="/models/", field="file"):
        return admin_client.post(
            path, {field: SimpleUploadedFile("night <b>.safetensors", content)}
        )

    return upload


def work():
    while trial := trials.take():
        try:
            trials.finish(trial, examiner.examine(trial, INSTALLED, lambda share: None))
        except (Unreadable, Unusable) as error:
            trials.finish(trial, Result(str(error)))


def test_a_pickle_is_turned_away_unread(upload, media):
    assert "not a safetensors file" in upload(pickle.dumps({"weights": [1] * 50})).text
    assert not (media / "models").exists()


def test_class_names_are_read_as_the_command_reads_them(db):
    def told(text):
        (form := ImagesForm({"told": text})).is_valid()
        return form.cleaned_data.get("told")

    assert told("head = no_helmet; cone=ignore,") == {"head": "no_helmet", "cone": "ignore"}
    assert [told(text) for text in ("head=hat", "=helmet", "helmet")] == [None] * 3


def spoil(value):
    return lambda tensors: [
        tensor.fill(value) for name, tensor in tensors.items() if ".out." in name
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: save({"layer": np.zeros(3, np.float32)}), "fit neither"),
        (lambda: altered("verifier"), "fit neither"),
        (lambda: altered()[:-100], "not a safetensors"),
        (lambda: altered(size="100000"), "input size"),
        (lambda: altered("detector", classes="cat,dog"), "other classes"),
        (lambda: altered(change=spoil(np.nan)), "infinite or undefined"),
        pytest.param(
            lambda: altered(change=spoil(0)),
            "do not find",
            marks=[pytest.mark.slow, pytest.mark.scoring],
        ),
    ],
)
def test_weights_that_do_not_fit_or_see_nobody_are_refused_and_cannot_be_activated(
    upload, runtime, admin_client, media, django_capture_on_commit_callbacks, content, message
):
    upload(content())
    with django_capture_on_commit_callbacks(execute=True):
        work()
    weights = WeightSet.objects.get(state="refused")
    assert message in weights.problem
    admin_client.post(f"/models/{weights.pk}/activate/")
    assert (WeightSet.objects.active_folder(), list(media.glob("models/*"))) == (None, [])


@pytest.mark.slow
@pytest.mark.scoring
def test_weights_are_scored_beside_the_current_ones_activated_and_rolled_back(
    upload, runtime, admin_client, tmp_path
):
    camera, spot = add_camera("Yard"), np.divide(MAN["person"], (768, 432) * 2).tolist()
    Site.objects.update(trains_on_faces=True)
    for picture, review in ((demo.yard(0), Review.CONFIRMED), (demo.empty_yard(), Review.FALSE)):
        store.store(
            record := finding(camera, spot=spot, frame=jpeg(picture), frame_is_blurred=False)
        )
        handling.review(Incident.objects.get(pk=record.id), "anna", review)
    upload(write_pack(tmp_path / "a.zip", 2).read_bytes(), "/models/images/", "images")
    upload(altered(checks=json.dumps(UNCALIBRATED.as_plain())))
    work()
    installed, new = WeightSet.objects.order_by("pk")
    assert (
        installed.scores["reviews"]
        == new.scores["reviews"]
        == {"false": [0, 1], "confirmed": [1, 1]}
    )
    assert installed.scores["ap50"] == new.scores["ap50"] != {}
    assert (new.network, len(new.low_confidence), installed.digest) == ("pose", 4, SHIPPED.digest)
    page = admin_client.get("/models/").text
    assert (page.count("1 / 1"), "<b>" in page) == (2, False)

    loader = loading.Loader(INSTALLED)
    for weights in (new, installed):
        admin_client.post(f"/models/{weights.pk}/activate/")
        admin_client.post(f"/models/{weights.pk}/remove/")
        assert ("Roll back" in admin_client.get("/models/").text) == (weights == new)
        loader.want(Networks(Device.CPU, None, WeightSet.objects.active_folder()))
        wait_for(
            lambda weights=weights: loader.current().runtime.models.digest == weights.digest, 300
        )
    assert Entry.objects.filter(details="Activated").count() == 2

    shutil.rmtree(new.path)
    loader.want(gone := Networks(Device.CPU, None, str(new.path)))
    wait_for(lambda: loader.current() and loader.problem)
    for each in (loader, loading.Loader(gone)):
        assert (each.current().runtime.models.digest, bool(each.problem)) == (SHIPPED.digest, True)


def test_scores_on_images_that_were_replaced_meanwhile_are_not_shown(
    upload, admin_client, tmp_path
):
    admin_client.post("/models/score/")
    trial = trials.take()
    assert trials.take() is None
    upload(write_pack(tmp_path / "a.zip", 1).read_bytes(), "/models/images/", "images")
    trials.finish(trial, Result("", scores={"ap50": {"gear": 12.3}}))
    assert "12.3" not in admin_client.get("/models/").text
    assert trials.take().images.read_bytes() == (tmp_path / "a.zip").read_bytes()
