from types import SimpleNamespace

import numpy as np
import pytest

from detector.video.decoding import MediaClock, Sampler
from detector.video.hosts import is_public
from detector.video.slot import MAX_PIXELS, Slot
from detector.video.timing import Arrival, Backlog, Pacer
from tests.support.footage import decoded, grey


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        ([100, 100.1, 100.5], [0, 0.1, 0.5]),
        ([None, None, None], [0, 0.1, 0.2]),
        ([5, 5, 5.1], [0, 0.1, 0.2]),
        ([50, 50.1, 0, 0.3], [0, 0.1, 0.2, 0.5]),
        ([0, 9000, 9000.1], [0, 0.1, 0.2]),
    ],
)
def test_media_time_starts_at_zero_and_only_rises(stamps, times):
    clock = MediaClock(rate=10, longest_gap_s=5)
    assert [clock.advance(stamp) for stamp in stamps] == pytest.approx(times)


@pytest.mark.parametrize(("rate", "picked"), [(5, 50), (10, 100), (15, 100), (25, 100), (60, 100)])
def test_ten_frames_a_second_are_picked_despite_jitter(rate, picked):
    times = np.arange(10 * rate) / rate + np.random.default_rng(0).uniform(0, 0.015, 10 * rate)
    assert sum(map(Sampler(10).wants, times)) == pytest.approx(picked, abs=1)


@pytest.mark.parametrize(("keyframe_s", "next_s"), [(0.5, 0), (3, 3)])
def test_a_late_decoder_goes_on_from_the_newest_keyframe(keyframe_s, next_s):
    backlog = Backlog()
    for time_s, is_keyframe in ((0, True), (0.1, False), (keyframe_s, True), (9, False)):
        backlog.put(Arrival(SimpleNamespace(is_keyframe=is_keyframe), time_s))
    assert backlog.take().time_s == next_s


def test_stalls_add_only_a_bounded_delay():
    pacer = Pacer(100)
    assert pacer.due_s(2, now_s=100) == 102
    assert pacer.due_s(3, now_s=104) == 104
    assert pacer.due_s(4, now_s=104) == 105
    assert pacer.due_s(5, now_s=200) == 109


@pytest.fixture
def slots():
    writer = Slot()
    reader = Slot(writer.name)
    yield writer, reader
    reader.close()
    writer.destroy()


def test_a_slot_gives_the_newest_frame_once(slots):
    writer, reader = slots
    writer.report("No answer")
    assert (reader.read(), reader.problem) == (None, "No answer")
    writer.write(decoded(grey(1), 1))
    writer.write(decoded(grey(200, 65, 47), 2))
    frame = reader.read()
    assert (frame.time_s, frame.picture.tolist()) == (2, grey(200, 65, 47).tolist())
    assert (reader.read(), reader.problem) == (None, "")


def test_a_writer_that_died_mid_frame_blocks_nobody(slots):
    writer, reader = slots
    writer.header["counter"] = 7
    assert reader.read() is None
    writer.write(decoded(grey(3), 3))
    assert reader.read().time_s == 3


def test_a_frame_larger_than_the_slot_is_scaled_to_fit(slots):
    writer, reader = slots
    writer.write(decoded(grey(5, 4000, 3000), 1))
    height, width, _ = reader.read().picture.shape
    assert 0.9 * MAX_PIXELS < height * width <= MAX_PIXELS


@pytest.mark.parametrize(
    "host", ["192.168.1.20", "10.0.0.7", "::1", "localhost", "gate.local", "nvr"]
)
def test_a_private_host_may_sign_its_own_certificate(host):
    assert not is_public(host)


@pytest.mark.parametrize("host", ["cameras.example.com", "8.8.8.8"])
def test_any_other_host_may_not(host):
    assert is_public(host)
