import pytest

from detector.vocabulary import Verdict
from tests.support.bodies import body
from tests.support.stage import Actor, Stage

VERDICTS = {"m": Verdict.MISSING, "w": Verdict.WORN, "?": Verdict.UNKNOWN}


@pytest.mark.parametrize(
    ("looks", "expected"),
    [
        pytest.param("mmmmm", [(0, 2, None)], id="lasting"),
        pytest.param("m" * 1200, [(0, 2, None)], id="ten minutes are one finding"),
        pytest.param("wwmmmmww", [], id="wiping the brow"),
        pytest.param("mwmwmwmwmwmw", [], id="flicker"),
        pytest.param("?" * 40, [], id="never seen"),
        pytest.param("m????m????m????m", [], id="rarely seen"),
        pytest.param("wwmm?mm", [(1, 3, None)], id="a missed look"),
        pytest.param("mmmmm" + "?" * 40 + "mmmmm", [(0, 2, None)], id="hidden for a while"),
        pytest.param("mmmmmwwmmmmm", [(0, 2, None)], id="a stray worn"),
        pytest.param("mmmmmwwwwwww", [(0, 2, None), (0, 2, 2.5)], id="complies"),
        pytest.param("mmmmmwwwwwwwmmmmm", [(0, 2, None), (0, 2, 2.5), (6, 8, None)], id="relapses"),
    ],
)
def test_looks_half_a_second_apart(looks, expected):
    findings = Stage(2, looks_at_every_frame=True).play(
        lambda t: [Actor(body(), VERDICTS[looks[round(2 * t)]])], len(looks) / 2
    )
    assert [(f.start_s, f.raised_s, f.end_s) for f in findings] == expected


def test_time_lapse_footage_raises_on_the_third_look():
    findings = Stage(rate=0.2).play(lambda t: [Actor(body(), Verdict.MISSING)], 15)
    assert [(f.kind, f.start_s, f.raised_s) for f in findings] == [("no_helmet", 0, 10)]
