import av
import cv2
import numpy as np
import pytest

from detector.frames import Frame
from detector.health.aim import Aim
from detector.health.checkup import Checkup
from detector.video import demo
from detector.vocabulary import Fault
from tests.support.footage import SPOILED, grainy, shared, street, write_video


def faults(picture_at, seconds=60, aim=None, people=()):
    """The fault that stands at each second."""
    checkup, found = Checkup(aim or Aim()), []
    for second in range(seconds):
        checkup.take(Frame(picture_at(second), second), people)
        found.append(checkup.fault)
    return found


@pytest.mark.parametrize("name", SPOILED)
def test_a_fault_is_named_from_its_beginning_and_ends_by_itself(name):
    fault, spoil = SPOILED[name]
    found = faults(
        lambda s: demo.with_clock(grainy(spoil(street()) if 20 <= s < 40 else street(), s), s)
    )
    assert set(found[:24] + found[41:]) == {None}
    assert set(found[26:40]) == {(fault, 20)}


@pytest.mark.parametrize(
    ("picture_at", "expected"),
    [
        pytest.param(lambda n: street(), Fault.FROZEN, id="a still"),
        pytest.param(lambda n: demo.gate(n / 10), None, id="with movement"),
    ],
)
def test_a_loop_is_frozen_if_nothing_moves_in_it(tmp_path, picture_at, expected):
    with av.open(write_video(tmp_path / "loop.mp4", [*map(picture_at, range(30))])) as video:
        pictures = [frame.to_ndarray(format="rgb24") for frame in video.decode()]
    checkup = Checkup(None)
    for number in range(250):
        checkup.take(Frame(pictures[number % 30], number / 10), [])
    assert (checkup.fault and checkup.fault[0]) is expected


def behind_a_lorry(second):
    picture = street().copy()
    picture[:, : 300 * (second > 20)] = (200, 60, 40)
    return picture


@pytest.mark.parametrize(
    "picture_at",
    [
        pytest.param(lambda s: cv2.convertScaleAbs(street(), alpha=1 - s / 80), id="dusk"),
        pytest.param(lambda s: street()[..., [0, 0, 0]] if s > 20 else street(), id="infrared"),
        pytest.param(lambda s: np.roll(street(), 6 * (s % 2) * (s > 20), 1), id="a swaying mast"),
        pytest.param(lambda s: street() * (s not in (20, 21)), id="a bird on the lens"),
        pytest.param(lambda s: np.roll(street(), 25 * s, 1), id="a camera that is never still"),
        pytest.param(behind_a_lorry, id="a parked lorry"),
    ],
)
def test_everyday_changes_are_no_fault(picture_at):
    assert set(faults(lambda s: grainy(picture_at(s), s))) == {None}


def test_a_camera_that_was_moved_while_no_worker_ran_is_noticed():
    faults(lambda s: grainy(street(), s), 15, before := Aim())
    _, turned = SPOILED["turned"]
    assert faults(lambda s: grainy(turned(street()), s), 10, Aim(before.stored()))[-1] == (
        Fault.MOVED,
        0,
    )


@pytest.mark.slow
def test_real_footage_has_no_fault():
    for path in shared("clips/site").iterdir():
        checkup = Checkup(Aim())
        with av.open(path) as video:
            for frame in video.decode(video=0):
                checkup.take(Frame(frame.to_ndarray(format="rgb24"), frame.time), [])
                assert checkup.fault is None, path.name


def test_the_stored_scene_holds_nothing_of_what_is_masked_and_a_move_is_still_seen():
    checkup, left_half = Checkup(aim := Aim()), [((0, 0), (0.5, 0), (0.5, 1), (0, 1))]
    for second in range(30):
        picture = np.roll(street(), 50 * (second >= 20), 1)
        checkup.take(Frame(grainy(picture, second), second), [], left_half)
    assert np.ptp(np.frombuffer(aim.stored(), np.uint8).reshape(54, 96)[:, :48]) == 0
    assert checkup.fault == (Fault.MOVED, 20)
