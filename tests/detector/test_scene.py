"""One person with one lasting violation is one finding."""

import pytest

from detector.vocabulary import Verdict
from tests.support.bodies import body
from tests.support.stage import BLUE, ORANGE, Actor, Stage

GREY, BLACK = (110, 110, 110), (15, 15, 20)


def bare(x=500, clothes=BLUE):
    return Actor(body(x), Verdict.MISSING, clothes)


def helmeted(x=500, clothes=ORANGE):
    return Actor(body(x), Verdict.WORN, clothes)


def story(findings):
    """Each report as the number of its finding and, if it ends that, when."""
    ids = list(dict.fromkeys(finding.id for finding in findings))
    return [(ids.index(f.id), f.end_s and round(f.end_s)) for f in findings]


@pytest.mark.parametrize(
    ("cast_at", "expected"),
    [
        pytest.param(lambda t: [None if 5 < t < 6 else bare()], [(0, None)], id="hidden briefly"),
        pytest.param(
            lambda t: [None if 5 < t < 17 else bare(300 + 30 * t)], [(0, None)], id="behind a lorry"
        ),
        pytest.param(lambda t: [bare() if t < 10 else None], [(0, None), (0, 10)], id="leaves"),
        pytest.param(
            lambda t: [None if 5 < t < 30 else bare()],
            [(0, None), (0, 5), (1, None)],
            id="leaves and comes back much later",
        ),
        pytest.param(
            lambda t: [bare() if t < 10 else helmeted(clothes=BLUE)],
            [(0, None), (0, 10)],
            id="complies",
        ),
        pytest.param(lambda t: [bare(), bare(900)], [(0, None), (1, None)], id="two alike"),
        pytest.param(
            lambda t: [bare(), bare(600) if t > 10 else None],
            [(0, None), (1, None)],
            id="joined by someone alike",
        ),
        pytest.param(
            lambda t: [bare() if t < 5 else bare(clothes=ORANGE) if t > 8 else None],
            [(0, None), (1, None), (0, 5)],
            id="someone else takes their place",
        ),
        pytest.param(
            lambda t: [bare(clothes=GREY) if t < 5 else bare(clothes=BLACK) if t > 8 else None],
            [(0, None), (1, None), (0, 5)],
            id="someone in black follows someone in grey",
        ),
        pytest.param(
            lambda t: [bare() if t < 5 else bare(1700)],
            [(0, None), (1, None), (0, 5)],
            id="someone alike appears far away",
        ),
        pytest.param(
            lambda t: [bare(300 + 20 * t), helmeted(900 - 20 * t)],
            [(0, None)],
            id="crosses a neighbour",
        ),
        pytest.param(
            lambda t: [bare(), helmeted(600)] if t < 10 else [helmeted(), bare(600)],
            [(0, None)],
            id="swaps tracks with a neighbour",
        ),
    ],
)
def test_who_raises_what(cast_at, expected):
    assert story(Stage().play(cast_at, 40)) == expected


def test_someone_alike_who_was_there_all_along_raises_their_own_after_the_first_has_left():
    def cast_at(time_s):
        other = Actor(body(1100), Verdict.MISSING if time_s > 15 else Verdict.UNKNOWN)
        return [bare() if time_s < 5 else None, other]

    assert story(Stage().play(cast_at, 40)) == [(0, None), (1, None), (0, 5)]


def test_a_violation_follows_its_person_when_tracks_swap_and_the_helmet_is_hidden():
    def cast_at(time_s):
        left, right = (500, 600) if time_s < 10 else (600, 500)
        return [bare(left), Actor(body(right), Verdict.UNKNOWN, ORANGE)]

    stage = Stage()
    assert story(stage.play(cast_at, 40)) == [(0, None)]
    assert [list(case.open) for case in stage.scene.cases.values()] == [[], ["no_helmet"]]


def test_a_change_of_light_while_they_are_hidden_raises_nothing_new():
    findings = Stage().play(
        lambda t: [None if 5 < t < 10 else bare()], 40, light_at=lambda t: 1 if t < 7 else 0.4
    )
    assert story(findings) == [(0, None)]


@pytest.mark.parametrize(
    ("actor", "gap_s", "expected"),
    [
        pytest.param(bare(800), 60, [(0, None)], id="still there"),
        pytest.param(None, 60, [(0, None), (0, 5)], id="gone"),
        pytest.param(bare(clothes=ORANGE), 60, [(0, None), (1, None), (0, 5)], id="someone else"),
        pytest.param(bare(), 3600, [(0, None), (0, 5), (1, None)], id="an hour later"),
    ],
)
def test_a_new_scene_goes_on_with_the_findings_of_the_old(actor, gap_s, expected):
    before = Stage()
    findings = before.play(lambda t: [bare()], 5)
    after = Stage(resumed=before.scene.open_findings())
    findings += after.play(lambda t: [actor], gap_s + 30, start_s=gap_s)
    assert story(findings) == expected
