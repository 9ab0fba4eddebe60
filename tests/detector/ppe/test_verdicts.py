import pytest

from detector.ppe.assignment import NOBODY, wearers
from detector.ppe.verdicts import can_be_judged, verdict
from detector.vocabulary import Item, Joint, Verdict
from tests.support.bodies import body, detections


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


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({}, Verdict.UNKNOWN),
        ({"helmet": 0.9}, Verdict.WORN),
        ({"no_helmet": 0.9}, Verdict.MISSING),
        ({"no_helmet": 0.11}, Verdict.UNKNOWN),
        ({"no_helmet": 0.8, "helmet": 0.7}, Verdict.UNKNOWN),
        ({"no_belt": 0.9}, Verdict.UNKNOWN),
    ],
)
def test_missing_needs_clear_evidence(scores, expected):
    own = detections(*[(label, score, (0, 0, 9, 9)) for label, score in scores.items()])
    assert verdict(own, Item.HELMET) is expected


def test_someone_tiny_is_not_judged():
    assert can_be_judged(body(length=100))
    assert not can_be_judged(body(length=30))
