import av
import numpy as np
import pytest

from detector.frames import Frame
from detector.video import demo
from detector.video.decoding import to_frame, to_picture
from tests.support.footage import decoded, grey


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "encoding",
    [
        {"format": "yuv420p"},
        {"format": "yuv420p", "dst_colorspace": "ITU709"},
        {"format": "yuv420p", "dst_colorspace": "ITU709", "dst_color_range": "JPEG"},
        {"format": "yuvj420p"},
        {"format": "yuvj422p"},
        {"format": "yuv420p10le", "dst_colorspace": "ITU709"},
        {"format": "gray"},
    ],
    ids=str,
)
def test_a_decoders_frame_has_the_colours_that_ffmpeg_gives_it(encoding, degrees):
    vests = np.array([[(255, 110, 0), (200, 255, 0)], [(20, 40, 200), (128, 128, 128)]], np.uint8)
    source = av.VideoFrame.from_ndarray(vests.repeat(40, 0).repeat(60, 1), "rgb24").reformat(
        **encoding
    )
    frame, wanted = to_frame(source, 0, degrees), to_picture(source, degrees).astype(int)
    y, x = np.mgrid[10 : frame.shape[0] : 40, 10 : frame.shape[1] : 40]
    assert np.abs(frame.picture[y, x] - wanted[y, x]).max() <= 5
    assert np.abs(frame.at(y, x) - wanted[y, x]).max() <= 5


@pytest.mark.parametrize("make", [Frame, decoded])
@pytest.mark.parametrize(
    "cut",
    [
        lambda frame: frame.view(np.array([301.0, 100, 941, 723]), 320),
        lambda frame: frame.around(np.array([600.0, 300, 700, 420]), 160, 1.25).narrowed(96),
        lambda frame: frame.around(np.array([400.0, -100, 1400, 700]), 160, 1.25, lean=1.1),
    ],
)
def test_a_part_of_a_frame_knows_the_way_back(make, cut):
    picture = grey(0, 1281, 723)
    picture[340:380, 630:670, 0] = 255
    crop = cut(make(picture, 0))
    redness = (crop.picture[..., 0].astype(float) - crop.picture[..., 1] - 20).clip(0).ravel()
    ys, xs = np.indices(crop.picture.shape[:2]).reshape(2, -1) + 0.5
    centre = np.array([xs @ redness, ys @ redness]) / redness.sum()
    assert crop.source_points(centre) == pytest.approx((650, 360), abs=1.5)


def test_a_box_beyond_the_frame_gives_padding():
    crop = decoded(demo.yard(0)).around(np.array([-900.0, 0, -800, 200]), 80, 1.3)
    assert (crop.picture == 114).all()
