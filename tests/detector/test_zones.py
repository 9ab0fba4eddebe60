"""Made-up people under a camera with zones."""

from dataclasses import replace

import pytest

from detector.rules import Rules, Zone, ZoneKind
from detector.vocabulary import Item, Kind, Verdict
from tests.support.bodies import body
from tests.support.stage import Actor, Stage

RIGHT_HALF = ((0.5, 0), (1, 0), (1, 1), (0.5, 1))
HELMETS = Zone(ZoneKind.GEAR, RIGHT_HALF, (Kind.NO_HELMET,), name="Helmets")
TRIAL = replace(HELMETS, is_trial=True, name="Trial")
KEEP_OUT = Zone(ZoneKind.KEEP_OUT, RIGHT_HALF, (Kind.INTRUSION,), name="Pit")
IGNORED = Zone(ZoneKind.IGNORE, RIGHT_HALF)


def there_and_back(time_s):
    """Bare-headed, and in the right half from 10 s to 20 s."""
    return [Actor(body(1360 - 80 * abs(time_s - 15)), Verdict.MISSING)]


def story(findings):
    return [
        (f.kind, f.rule.zone and f.rule.zone.name, int(f.start_s), f.end_s and int(f.end_s))
        for f in findings
    ]


def ended(rules):
    stage = Stage()
    stage.scene.change_rules(rules)
    return story(
        f for f in stage.play(there_and_back, 28.9, start_s=2) + stage.scene.finish() if f.end_s
    )


@pytest.mark.parametrize(
    ("required", "zones", "expected"),
    [
        pytest.param((), [HELMETS], [("no_helmet", "Helmets", 10, 20)], id="gear in a zone"),
        pytest.param((), [KEEP_OUT], [("intrusion", "Pit", 10, 20)], id="keep out"),
        pytest.param((), [KEEP_OUT, IGNORED], [], id="ignored"),
        pytest.param((), [replace(KEEP_OUT, permitted=(Kind.INTRUSION,))], [], id="permitted"),
        pytest.param(
            [Item.HELMET], [HELMETS], [("no_helmet", None, 2, 28)], id="two rules, one incident"
        ),
        pytest.param(
            [Item.HELMET], [TRIAL], [("no_helmet", None, 2, 28)], id="a trial ends no alarm"
        ),
        pytest.param(
            (), [HELMETS, TRIAL], [("no_helmet", "Helmets", 10, 20)], id="a trial hides no alarm"
        ),
        pytest.param(
            [Item.HELMET],
            [IGNORED],
            [("no_helmet", None, 2, 10), ("no_helmet", None, 20, 28)],
            id="through an ignore area",
        ),
    ],
)
def test_a_rule_holds_where_people_stand(required, zones, expected):
    assert ended(Rules(tuple(required), zones=tuple(zones))) == expected


def test_a_trial_is_not_marked_and_becomes_an_alarm_when_it_goes_live():
    def standing(time_s):
        return [Actor(body(1400), Verdict.MISSING)]

    stage = Stage()
    stage.scene.change_rules(Rules(zones=(TRIAL,)))
    findings = stage.play(standing, 10)
    assert [case.person().alarms for case in stage.scene.visible()] == [()]
    findings += stage.scene.change_rules(Rules(zones=(HELMETS,))) + stage.play(
        standing, 20, start_s=10
    )
    assert [(f.rule.is_trial, f.end_s is None) for f in findings] == [
        (True, True),
        (True, False),
        (False, True),
    ]


def test_someone_on_the_edge_of_a_keep_out_area_is_one_intrusion():
    stage = Stage()
    stage.scene.change_rules(Rules(zones=(KEEP_OUT,)))
    findings = stage.play(lambda t: [Actor(body(985 if t % 4 < 2 else 935))], 60)
    assert story(findings) == [("intrusion", "Pit", 0, None)]


@pytest.mark.parametrize(
    ("point", "inside"),
    [((0.2, 0.5), True), ((0.5, 0.3), False), ((0.5, 0.7), True), ((0.95, 0.6), False)],
)
def test_a_zone_may_be_concave(point, inside):
    u = (
        (0.1, 0.1),
        (0.3, 0.1),
        (0.3, 0.6),
        (0.7, 0.6),
        (0.7, 0.1),
        (0.9, 0.1),
        (0.9, 0.9),
        (0.1, 0.9),
    )
    assert Zone(ZoneKind.GEAR, u).contains(point) == inside


@pytest.mark.parametrize(("mask_ends_at", "judged"), [(0.2, [Item.HELMET]), (0.285, [])])
def test_no_helmet_is_judged_where_a_mask_may_hide_it(mask_ends_at, judged):
    stage, sky = Stage(), ((0, 0), (1, 0), (1, mask_ends_at), (0, mask_ends_at))
    stage.scene.change_rules(Rules((Item.HELMET,), zones=(Zone(ZoneKind.MASK, sky),)))
    stage.play(lambda t: [Actor(body())], 1)
    assert [stage.scene.gear_to_judge(case) for case in stage.scene.visible()] == [judged]
