import pytest

from detector.ppe.violations import ViolationWatch
from detector.vocabulary import Item, Verdict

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
    watch = ViolationWatch(Item.HELMET, 1)
    findings = [f for n, look in enumerate(looks) for f in watch.observe(VERDICTS[look], n / 2)]
    assert [(f.start_s, f.raised_s, f.end_s) for f in findings] == expected


def test_time_lapse_footage_raises_on_the_third_look():
    watch = ViolationWatch(Item.BELT, 1)
    findings = [f for time_s in (0, 5, 10) for f in watch.observe(Verdict.MISSING, time_s)]
    assert [(f.kind, f.start_s, f.raised_s) for f in findings] == [("no_belt", 0, 10)]
