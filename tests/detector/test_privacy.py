import cv2
import numpy as np
import pytest

from detector import privacy
from detector.frames import Frame
from detector.perspective import BANDS, Perspective
from detector.pipeline import Pipeline
from detector.rules import Rules
from detector.scene import Scene
from detector.types import Person
from detector.video import demo
from tests.support.bodies import body, detections
from tests.support.footage import decoded

FACE, BODY = np.s_[425:455, 115:150], np.s_[520:800, 60:200]  # of the man in the pale coat
TRIANGLE, SQUARE = ((0, 0), (1, 0), (0, 1)), ((0, 0), (0.5, 0), (0.5, 0.5), (0, 0.5))


def detail(picture):
    return cv2.Laplacian(picture, cv2.CV_32F).std()


def noise(seed):
    return np.random.default_rng(seed).integers(0, 256, (720, 1280, 3), np.uint8)


def covers(boxes, x, y):
    return any(x1 <= x <= x2 and y1 <= y <= y2 for x1, y1, x2, y2 in boxes)


def test_a_face_is_blurred_unless_that_is_turned_off(runtime):
    photo = demo.photo()
    blurred, plain = (
        Pipeline(runtime).inspect(photo, rules).shown(())
        for rules in (Rules(), Rules(blur_faces=False))
    )
    assert detail(blurred[FACE]) < 0.25 * detail(photo[FACE])
    assert (blurred[BODY] == photo[BODY]).all()
    assert (plain == photo).all()


@pytest.mark.parametrize(
    "helmet", [(100, 100, 140, 124), (100, 100, 140, 152)], ids=["shell", "whole head"]
)
def test_the_face_under_a_helmet_is_hidden_and_the_helmet_is_not(helmet):
    boxes = privacy.faces([], privacy.loose_faces([], detections(("helmet", 0.8, helmet))), 0, 0)
    assert (covers(boxes, 120, 115), covers(boxes, 120, 128), covers(boxes, 120, 148)) == (
        False,
        True,
        True,
    )


@pytest.mark.parametrize("degrees", [0, 90, -90])
def test_the_blur_follows_the_head_and_grows_while_it_is_not_seen(degrees):
    track = body(degrees=degrees)
    (now,), (later,) = (privacy.faces([track], [], 0, time_s) for time_s in (0, 1))
    assert covers([now], *track.joints[0, :2])
    assert np.ptp(later[::2]) > 2 * np.ptp(now[::2])


@pytest.mark.parametrize("make", [Frame, decoded])
@pytest.mark.parametrize("longest", [None, 333])
def test_nothing_under_a_mask_reaches_the_picture(longest, make):
    first, second = noise(1), noise(1)
    ys, xs = np.mgrid[:720, :1280]
    under = xs / 1280 + ys / 720 <= 1
    second[under] = noise(2)[under]
    shown = []
    for picture in (first, second):
        (frame := make(picture, 0)).mask([TRIANGLE, SQUARE])
        picture = frame.picture
        shown.append(
            privacy.concealed(
                picture, [np.array([500.0, 250, 800, 450])], [TRIANGLE, SQUARE], longest
            )
        )
    assert (shown[0] == shown[1]).all()


def test_a_masked_camera_that_has_moved_shows_nothing_in_detail():
    assert detail(privacy.concealed(noise(1), [], [SQUARE], None, misaimed=True)[400:]) < 2


def test_peoples_size_is_learned_where_they_walk_and_estimated_beyond():
    perspective = Perspective()
    assert perspective.profile() == [None] * BANDS
    walkers = (body(y=y, length=0.3 * (y - 200)) for y in range(600, 1000, 10))
    perspective.learn((Person(0, w.xyxy, w.joints, {}, (), {}) for w in walkers), 1080)
    heights_px = 1080 * np.array(perspective.profile())
    assert heights_px[[2, 8, 20]] == pytest.approx([0, 0.3 * 182, 0.3 * 722], abs=12)


def test_the_blur_keeps_up_with_a_walker_in_the_frames_between_two_poses(runtime):
    pipeline, scene = Pipeline(runtime), Scene(Rules())
    for number in range(20):
        shift = 22 * number - 400  # a body's length in 1.4 s
        (report,) = pipeline.step([(scene, Frame(np.roll(demo.yard(0), shift, 1), number / 10))])
        assert covers(report.faces, 514 + shift, 115) or number < 3, number
