import pytest

from detector.sources import Source
from detector.video.slot import Slot
from sitesafety.worker.decoders import Decoders
from tests.support.footage import grey, write_video
from tests.support.processes import wait_for


@pytest.mark.slow
def test_cameras_share_a_process_until_it_has_crashed_twice(tmp_path):
    video = str(write_video(tmp_path / "a.mp4", [grey(50)] * 20))
    slots, decoders, counts = [Slot(), Slot()], Decoders(), []
    addresses = {slot.name: Source((video,)) for slot in slots}
    try:
        for _ in range(3):
            for slot in slots:
                slot.read()
            for slot in slots:
                wait_for(lambda slot=slot: decoders.run(addresses) or slot.read())
            counts.append(len(decoders.children))
            for child in decoders.children.values():
                child.process.kill()
                child.process.join()
    finally:
        decoders.run({})
        for slot in slots:
            slot.destroy()
    assert counts == [1, 1, 2]
