import numpy as np
import pytest

from detector.overlay import Overlay
from detector.rules import Rule
from detector.types import Finding, Person
from detector.vocabulary import Kind
from sitesafety.worker.reel import Reel

PEOPLE = [Person(n, np.zeros(4), np.zeros((14, 3)), {}, (), {}) for n in range(40)]


def clips(*times, last_frame_s=200):
    """For findings that start and are raised at these seconds."""
    reel, orders = Reel("slot"), []
    for now_s in range(200):
        if now_s <= last_frame_s:
            reel.keep(Overlay(now_s, 640, (), (), False, PEOPLE))
        for track_id, (start_s, raised_s) in enumerate(times):
            if raised_s == now_s:
                reel.want(Finding(Rule(Kind.NO_BELT), track_id, start_s, raised_s, None))
        orders += reel.due(now_s)
    assert all(len(o.overlays[0].people) == len(o.incident_ids) for o in orders)
    return [(o.overlays[0].time_s, o.overlays[-1].time_s, len(o.incident_ids)) for o in orders]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([(98, 100)], [(93, 105, 1)]),
        ([(80, 100)], [(90, 105, 1)]),
        ([(98, 100)] * 29 + [(101, 103)], [(93, 108, 30)]),
        ([(98, 100), (103, 105), (108, 110)], [(93, 110, 2), (103, 115, 1)]),
        ([(98, 100), (148, 150)], [(93, 105, 1), (143, 155, 1)]),
    ],
)
def test_a_clip_runs_from_five_seconds_before_to_five_after(times, expected):
    assert clips(*times) == expected


def test_a_camera_that_dies_after_a_finding_still_gives_its_clip():
    assert clips((98, 100), last_frame_s=101) == [(93, 101, 1)]
