"""From an incident's frame, through its review, to a data set that `train` reads."""

import io
import zipfile
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from PIL import Image

from dashboard.audit.models import Entry
from dashboard.incidents import handling, store
from dashboard.incidents.models import Incident, Review, Sample
from dashboard.incidents.types import FindingRecord
from dashboard.retention import pictures
from dashboard.retention.rounds import delete_what_is_due
from dashboard.sites.models import Site
from detector.datasets import open_data
from detector.geometry import iou
from detector.pipeline import Pipeline
from detector.rules import Rule, Rules, Zone, ZoneKind
from detector.types import Finding
from detector.video import demo
from detector.vocabulary import Item, Kind
from sitesafety.worker import samples
from tests.support.packs import MAN
from tests.support.records import add_camera, downloaded, finding

FACE, MASKED = (
    np.s_[108:128, 500:525],
    Zone(ZoneKind.MASK, ((0, 0), (0.3, 0), (0.3, 0.3), (0, 0.3))),
)


@pytest.fixture
def raise_(runtime, db, media):
    camera = add_camera("Yard")

    def raise_(*kinds, **privacy):
        Site.objects.update(**privacy)
        rules = Rules(
            (Item.HELMET, Item.WORK_CLOTHES), zones=(MASKED,), **Site.objects.get().privacy
        )
        report = Pipeline(runtime).inspect(demo.yard(0), rules)
        ((track_id, case),) = report.scene.cases.items()
        for kind in kinds:
            fields = samples.for_training(report, Finding(Rule(kind), track_id, 0, 0, case.trace))
            store.store(FindingRecord.from_json(finding(camera, kind=kind, **fields).to_json()))
        return [Incident.objects.filter(kind=kind).first() for kind in kinds]

    return raise_


def exported(client):
    response = client.get("/review/training/data.zip")
    return b"".join(downloaded(response)) if response.streaming else None


@pytest.mark.parametrize(
    ("privacy", "shows_face"),
    [
        ({"blur_faces": True}, False),
        ({"blur_faces": False}, False),
        ({"trains_on_faces": True}, True),
    ],
)
def test_a_face_is_kept_only_where_an_admin_says_so_and_the_privacy_page_tells(
    raise_, admin_client, privacy, shows_face
):
    (incident,) = raise_(Kind.NO_HELMET, **privacy)
    change = abs(np.asarray(Image.open(incident.sample.file), int) - demo.yard(0))
    assert (change[FACE].mean() < 9) == shows_face
    assert change[250:, 400:].mean() < 3  # no marks
    assert np.ptp(np.asarray(Image.open(incident.sample.file))[:100, :200], (0, 1)).max() < 4
    page = admin_client.get(f"/sites/{incident.site_id}/privacy/").text
    assert ("kept with faces unblurred" in page) == shows_face


def test_reviewed_incidents_become_a_data_set_in_which_false_ones_are_corrected(
    raise_, admin_client, tmp_path
):
    helmet, clothes = raise_(Kind.NO_HELMET, Kind.NO_WORK_CLOTHES, trains_on_faces=True)
    assert exported(admin_client) is None
    handling.review(helmet, "anna", Review.CONFIRMED)
    handling.review(clothes, "anna", Review.FALSE)
    (tmp_path / "set.zip").write_bytes(content := exported(admin_client))
    assert (
        zipfile.ZipFile(io.BytesIO(content))
        .namelist()[0]
        .startswith("images/false-no_work_clothes-")
    )
    with open_data(tmp_path / "set.zip", {}) as data:
        (image,) = data.train
    assert image.known == {"person", "no_helmet", "work_clothes"}
    for label, box in zip(("person", "no_helmet", "work_clothes"), MAN.values(), strict=True):
        assert iou(image.boxes.of(label).xyxy, np.array([box])).item() > 0.4
    assert Entry.objects.filter(action="exported", subject="Training data").count() == 1


def test_turning_it_off_deletes_the_faces_and_refuses_late_ones(raise_, admin_client, media):
    (incident,) = raise_(Kind.NO_HELMET, trains_on_faces=True)
    handling.review(incident, "anna", Review.FALSE)
    Site.objects.update(trains_on_faces=False)
    assert exported(admin_client) is None
    store.store(replace(finding(incident.camera), frame=b"a face", frame_is_blurred=False))
    delete_what_is_due()
    assert (Sample.objects.count(), list(media.glob("frames/**/*.jpg"))) == (0, [])
    assert pictures.loose_bytes() == sum(path.stat().st_size for path in media.glob("**/*.jpg"))


def test_frames_count_towards_the_ceiling_and_go_with_age_even_on_hold(raise_, media):
    held, _ = raise_(Kind.NO_HELMET, Kind.NO_WORK_CLOTHES, blur_faces=True)
    assert pictures.loose_bytes() == sum(path.stat().st_size for path in media.glob("**/*.jpg"))
    handling.hold(held, "anna", wanted=True)
    Incident.objects.update(raised_at=timezone.now() - timedelta(days=31))
    delete_what_is_due()
    assert [path.name for path in media.glob("**/*.jpg")] == [f"{held.pk}.jpg"]
    assert Sample.objects.count() == 0
