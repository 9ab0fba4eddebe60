import cv2
import numpy as np
import pytest

from detector.frames import Frame
from detector.geometry import contains
from detector.pose.decoder import STRIDE, decode
from detector.pose.estimator import Subject, estimate, own_joints
from detector.pose.skeleton import TRUNK, lean
from detector.video import demo
from detector.vocabulary import LIMBS, Joint
from tests.support.bodies import body

CELLS = np.stack(np.meshgrid(*[(np.arange(32) + 0.5) * STRIDE] * 2), -1)


def blob(distance):
    return np.exp(-(distance**2) / (2 * 7**2))


def maps_of(*people):
    """What a perfect network would give."""
    confidence, fields = np.zeros((len(Joint), 32, 32)), np.zeros((len(LIMBS), 2, 32, 32))
    for joints in (person.joints for person in people):
        for index, (x, y, seen) in enumerate(joints):
            confidence[index] = np.maximum(
                confidence[index], blob(np.linalg.norm(CELLS - (x, y), axis=2)) * seen
            )
        for index, (start, end) in enumerate(LIMBS):
            span = joints[end, :2] - joints[start, :2]
            along = ((CELLS - joints[start, :2]) @ span / (span @ span)).clip(0, 1)
            off = np.linalg.norm(CELLS - joints[start, :2] - along[..., None] * span, axis=2)
            fields[index] += blob(off) * (span / np.linalg.norm(span))[:, None, None]
    return np.concatenate([confidence, fields.reshape(-1, 32, 32)])


@pytest.mark.parametrize("degrees", [0, 37, 90])
def test_joints_are_found_to_a_fraction_of_a_cell(degrees):
    person = body(53.3, 201.7, 170, degrees)
    (joints,) = decode(maps_of(person))
    assert joints[:, :2] == pytest.approx(person.joints[:, :2], abs=0.05)


def test_nobody_is_found_in_empty_maps():
    assert decode(maps_of()) == []


def test_limbs_follow_the_fields_and_not_the_nearest_joint():
    left, right = body(80, 230, 200), body(160, 230, 200)
    left.joints[Joint.L_WRIST, :2], right.joints[Joint.L_WRIST, :2] = (185, 85), (95, 135)
    found = sorted(decode(maps_of(left, right)), key=lambda joints: joints[Joint.NECK, 0])
    assert np.array(found)[..., :2] == pytest.approx(
        np.array([left.joints, right.joints])[..., :2], abs=1
    )


def test_each_of_two_overlapping_people_gets_their_own_joints():
    near, far = body(110, 240, 230), body(140, 190, 140)
    candidates = decode(maps_of(near, far))
    for person in (near, far):
        assert own_joints(candidates, person.xyxy)[:, :2] == pytest.approx(
            person.joints[:, :2], abs=STRIDE / 2
        )


def test_a_hidden_neck_does_not_cost_the_limbs():
    person = body(128, 230, 200)
    person.joints[Joint.NECK, 2] = 0
    joints = own_joints(decode(maps_of(person)), person.xyxy)
    assert (joints[:, 2] > 0).tolist() == [joint > Joint.NECK for joint in Joint]


def test_the_real_network_tells_two_men_in_one_crop_apart(runtime):
    boxes = np.array([[50, 398, 245, 902], [222, 405, 345, 860]], float)
    heads = [(127, 435), (284, 440)]
    estimates = estimate(runtime.pose, [Subject(Frame(demo.photo(), 0), xyxy) for xyxy in boxes])
    for joints, xyxy, head in zip(estimates, boxes, heads, strict=True):
        assert contains(xyxy, joints[TRUNK, :2]).all()
        assert joints[Joint.HEAD, :2] == pytest.approx(head, abs=25)


def test_a_lying_person_is_read_upright_and_reported_lying(runtime):
    lying = cv2.rotate(demo.photo(), cv2.ROTATE_90_CLOCKWISE)
    (joints,) = estimate(
        runtime.pose, [Subject(Frame(lying, 0), np.array([178.0, 50, 682, 245]), np.pi / 2)]
    )
    assert np.degrees(lean(joints)) == pytest.approx(90, abs=15)
    assert joints[Joint.HEAD, :2] == pytest.approx((645, 127), abs=25)
