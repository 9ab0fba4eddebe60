import json
import subprocess

import av
import pytest

from detector.video import demo, scenes
from tests.support.footage import write_video
from tests.support.processes import BIN, clean_environment


def bench(*arguments):
    command = [BIN / "sitesafety", "bench", *arguments]
    return subprocess.run(command, env=clean_environment(), capture_output=True, text=True)


@pytest.mark.usefixtures("runtime")
def test_a_recording_is_timed_and_a_bad_one_named(tmp_path):
    video = write_video(tmp_path / "yard.mp4", [demo.yard(n / 10) for n in range(30)])
    result = json.loads(bench(video, "--json").stdout)
    figures = result["videos"][str(video)]
    assert 0 < figures["decoding_s"] < figures["cpu_s"]
    assert figures["per_worker"] <= figures["cameras"] <= result["cores"] / figures["cpu_s"]
    (tmp_path / "notes.mp4").write_text("notes")
    assert "notes.mp4: error: not an image or video" in bench(tmp_path / "notes.mp4").stderr


def test_composed_footage_is_its_acts_one_after_another(tmp_path, monkeypatch):
    monkeypatch.setenv("SITESAFETY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(scenes, "ACT_S", 0.2)
    with av.open(scenes.footage("quiet", scenes.SUBSTREAM, ("empty", "calm", "empty"))) as video:
        frames = [
            (round(25 * f.time), f.to_ndarray(format="gray")[230:330].std()) for f in video.decode()
        ]
    assert [number for number, _ in frames] == list(range(15))
    assert [spread > frames[0][1] + 1 for _, spread in frames] == [False] * 5 + [True] * 5 + [
        False
    ] * 5
