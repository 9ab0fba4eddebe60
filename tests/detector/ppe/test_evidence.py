import numpy as np
import pytest

from detector.frames import Frame
from detector.ppe.assignment import NOBODY, wearers
from detector.ppe.evidence import MIN_PERSON_PX, Look, Spot, spots
from detector.vocabulary import Item, Joint
from tests.support.bodies import body, detections
from tests.support.footage import grey


def box_at(person, joint, side=26):
    x, y = person.joints[joint, :2]
    return x - side / 2, y - side / 2, x + side / 2, y + side / 2


def test_overlapping_people_keep_their_own_gear():
    first, second = body(500), body(525, 510)
    gear = detections(
        ("no_helmet", 0.9, box_at(second, Joint.HEAD)),
        ("helmet", 0.9, box_at(first, Joint.HEAD)),
        ("work_clothes", 0.9, (503, 345, 547, 415)),
        ("gloves", 0.9, box_at(first, Joint.R_WRIST, 12)),
        ("person", 0.9, first.xyxy),
    )
    assert wearers(gear, [first, second]).tolist() == [1, 0, 1, 0, NOBODY]


def test_a_helmet_in_the_hand_or_on_a_hook_is_nobodys():
    person = body()
    gear = detections(
        ("helmet", 0.9, box_at(person, Joint.L_WRIST)), ("helmet", 0.9, (600, 300, 626, 326))
    )
    assert wearers(gear, [person]).tolist() == [NOBODY, NOBODY]


def test_someone_bent_over_wears_the_helmet_that_is_on_their_head():
    person = body(degrees=70)
    assert wearers(detections(("helmet", 0.9, box_at(person, Joint.HEAD))), [person]).tolist() == [
        0
    ]


def test_a_bare_hand_is_not_given_to_someone_whose_wrists_are_hidden():
    person = body()
    hand = detections(("no_gloves", 0.9, box_at(person, Joint.L_WRIST, 12)))
    person.joints[[Joint.L_WRIST, Joint.R_WRIST], 2] = 0
    assert wearers(hand, [person]).tolist() == [NOBODY]


def without(person, joints):
    person.joints[joints, 2] = 0
    return person


@pytest.mark.parametrize(
    ("person", "unknown"),
    [
        pytest.param(body(), set(), id="in full view"),
        pytest.param(without(body(), [Joint.L_WRIST]), set(), id="one hand hidden"),
        pytest.param(without(body(), [Joint.L_WRIST, Joint.R_WRIST]), {Item.GLOVES}, id="both"),
        pytest.param(without(body(), [Joint.HEAD]), {Item.HELMET}, id="head hidden"),
        pytest.param(body(y=175), {Item.HELMET}, id="head above the picture"),
        pytest.param(body(y=60), set(Item), id="only legs"),
        pytest.param(body(length=0.9 * min(MIN_PERSON_PX.values())), set(Item), id="too small"),
    ],
)
def test_only_what_the_joints_show_is_judged(person, unknown):
    assert (
        set(Item) - set(Look(Frame(grey(0, 800, 600), 0), person, [], Item).visible_items())
        == unknown
    )


def test_both_of_the_detectors_opinions_on_a_head_are_one_spot():
    own = detections(("helmet", 0.6, (10, 10, 40, 30)), ("no_helmet", 0.2, (10, 12, 40, 44)))
    assert [(spot.worn, spot.missing) for spot in spots(own, Item.HELMET, 600)] == [(0.6, 0.2)]


def test_a_head_whose_top_is_cut_off_is_not_judged():
    assert spots(detections(("no_helmet", 0.9, (10, 0, 40, 20))), Item.HELMET, 600) == []


@pytest.mark.parametrize(
    ("detector", "verifier", "missing"),
    [
        pytest.param((0, 0.8), (0.02, 0.02, 0.96), True, id="both say bare"),
        pytest.param((0, 0.8), (0.02, 0.96, 0.02), False, id="the verifier sees a helmet"),
        pytest.param((0, 0.8), (0.96, 0.02, 0.02), False, id="the verifier sees no head"),
        pytest.param((0.8, 0), (0.05, 0.25, 0.7), False, id="the detector sees a helmet"),
    ],
)
def test_either_network_can_veto_missing(detector, verifier, missing):
    evidence = Spot(Item.HELMET, np.zeros(4), *detector).evidence(np.array(verifier))
    assert (evidence.missing > 0.5) == missing
