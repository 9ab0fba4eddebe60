from dataclasses import replace

import cv2
import numpy as np
import pytest

from detector.crops import around, whole
from detector.frames import Frame
from detector.pipeline import Pipeline
from detector.rules import Rules, Zone, ZoneKind
from detector.scene import Scene
from detector.video import demo
from detector.vocabulary import Item, Kind, Verdict
from tests.support.footage import grey

HELMET = Rules((Item.HELMET,))


def play(runtime, scene, picture_at, start_s, end_s):
    times = np.arange(start_s, end_s, 0.1).tolist()
    pipeline = Pipeline(runtime)
    steps = (pipeline.step([(scene, Frame(picture_at(t), t))]) for t in times)
    return [finding for (report,) in steps for finding in report.findings]


def test_only_required_gear_is_raised_and_a_fall_always_is(runtime):
    findings = play(runtime, Scene(HELMET), demo.yard, 0, 8)
    assert [finding.kind for finding in findings] == [Kind.NO_HELMET, Kind.FALL]
    assert [finding.kind for finding in play(runtime, Scene(Rules()), demo.yard, 3, 8)] == [
        Kind.FALL
    ]


def test_a_violation_ends_when_its_person_was_last_seen(runtime):
    findings = play(
        runtime, Scene(HELMET), lambda t: demo.yard(t) if t < 4 else demo.empty_yard(), 0, 28
    )
    assert [finding.end_s for finding in findings] == [None, pytest.approx(3.9, abs=0.3)]


def test_a_violation_ends_when_its_gear_is_no_longer_required(runtime):
    scene = Scene(HELMET)
    (raised,) = play(runtime, scene, demo.yard, 0, 4)
    assert [(f.id, f.end_s) for f in scene.change_rules(Rules())] == [(raised.id, scene.time_s)]


def test_a_change_of_resolution_is_no_fall(runtime):
    def picture_at(time_s):
        return cv2.resize(demo.yard(0), None, fx=0.5, fy=0.5) if time_s < 1 else demo.yard(9)

    assert play(runtime, Scene(Rules()), picture_at, 0, 3) == []


def test_a_cut_to_someone_lying_is_no_fall(runtime):
    def picture_at(time_s):
        return demo.gate(0) if time_s < 2 else demo.yard(9)

    assert play(runtime, Scene(Rules()), picture_at, 0, 5) == []


@pytest.mark.parametrize("seconds", [0.5, 1.2])
def test_a_camera_that_tilts_up_is_no_fall(runtime, seconds):
    def picture_at(time_s):
        top = round(np.interp(time_s, (2, 2 + seconds), (370, 30)))
        return demo.photo()[top : top + 540].copy()

    assert play(runtime, Scene(Rules()), picture_at, 0, 5) == []


def test_someone_found_lying_is_down_and_accused_of_nothing(runtime):
    scene = Scene(Rules(tuple(Item), down_after_s=5))
    (finding,) = play(runtime, scene, lambda t: demo.yard(9), 0, 12)
    assert (finding.kind, finding.raised_s) == (Kind.PERSON_DOWN, pytest.approx(5, abs=1))


def in_a_wide_view(picture, width, height, scale):
    wide, small = (
        grey(125, width, height),
        cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA),
    )
    top, left = height // 3, width // 2
    wide[top : top + small.shape[0], left : left + small.shape[1]] = small
    return wide


@pytest.mark.parametrize("size", [(1920, 1080), (3840, 2160)])
def test_a_distant_person_is_found_and_judged_at_full_resolution(runtime, size):
    (person,) = Pipeline(runtime).inspect(in_a_wide_view(demo.yard(0), *size, scale=0.45)).people
    assert person.xyxy[3] - person.xyxy[1] == pytest.approx(137, abs=15)
    assert person.verdicts[Item.HELMET] is Verdict.MISSING


def test_a_distant_person_who_arrives_later_is_found_and_their_fall_raised(runtime):
    def picture_at(time_s):
        return in_a_wide_view(
            demo.yard(time_s) if time_s > 1 else demo.empty_yard(), 1920, 1080, 0.45
        )

    findings = play(runtime, Scene(HELMET), picture_at, 0, 8)
    assert [finding.kind for finding in findings] == [Kind.NO_HELMET, Kind.FALL]


def test_a_head_out_of_frame_is_unknown(runtime):
    (person,) = Pipeline(runtime).inspect(demo.yard(0)[125:].copy()).people
    assert person.verdicts[Item.HELMET] is Verdict.UNKNOWN


def test_cameras_share_a_batch_and_keep_their_own_results(runtime):
    batches = []

    def forward(pictures):
        batches.append(len(pictures))
        return runtime.detector.forward(pictures)

    pipeline = Pipeline(replace(runtime, detector=replace(runtime.detector, forward=forward)))
    pictures = [demo.empty_yard(), grey(0, 300, 400), demo.yard(0), demo.empty_yard()]
    reports = pipeline.step([(Scene(Rules()), Frame(picture, 0)) for picture in pictures])
    assert batches[:2] == [3, 1]
    assert [len(report.people) for report in reports] == [0, 0, 1, 0]


@pytest.mark.parametrize(
    "cut",
    [
        lambda picture: whole(picture, 320),
        lambda picture: around(picture, np.array([600.0, 300, 700, 420]), 160, 1.25),
        lambda picture: around(picture, np.array([400.0, 100, 900, 700]), 160, 1.25, lean=1.1),
    ],
)
def test_a_crop_knows_the_way_back_to_its_source(cut):
    picture = grey(0, 1281, 723)
    picture[340:380, 630:670, 0] = 255
    crop = cut(picture)
    redness = (crop.picture[..., 0].astype(float) - crop.picture[..., 1]).ravel()
    ys, xs = np.indices(crop.picture.shape[:2]).reshape(2, -1) + 0.5
    centre = np.array([xs @ redness, ys @ redness]) / redness.sum()
    assert crop.source_points(centre) == pytest.approx((650, 360), abs=0.6)


@pytest.mark.parametrize(("ignores_falls", "expected"), [(False, [Kind.FALL]), (True, [])])
def test_an_ignore_area_silences_a_fall_only_if_set_to(runtime, ignores_falls, expected):
    everywhere = Zone(
        ZoneKind.IGNORE, ((0, 0), (1, 0), (1, 1), (0, 1)), ignores_falls=ignores_falls
    )
    findings = play(runtime, Scene(replace(HELMET, zones=(everywhere,))), demo.yard, 2, 8)
    assert [finding.kind for finding in findings] == expected
