"""A frame, of which only the parts that are looked at are scaled and given their colours."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import cv2
import numpy as np

from detector import crops, masks
from detector.geometry import centres, clipped, grown, longer_side, sizes
from detector.rules import Outline
from detector.types import Floats, Picture

GREY_PX = 480
MOST_SHRINKING = 2  # that is left to the warp, which picks single pixels
# Of red and blue, by FFmpeg's number for the colour space: BT.601 unless it is BT.709 or BT.2020.
LUMA_WEIGHTS = {0: (0.299, 0.114), 1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}


@cache
def rgb_matrix(colourspace: int, *, is_full_range: bool) -> Floats:
    red, blue = LUMA_WEIGHTS.get(colourspace, LUMA_WEIGHTS[0])
    green, to_red, to_blue = 1 - red - blue, 2 * (1 - red), 2 * (1 - blue)
    matrix = np.array(
        [[1, 0, to_red], [1, -blue * to_blue / green, -red * to_red / green], [1, to_blue, 0]]
    ) * ((1, 1, 1) if is_full_range else (255 / 219, 255 / 224, 255 / 224))
    return np.c_[matrix, -matrix @ (0 if is_full_range else 16, 128, 128)]


class Frame:
    def __init__(self, picture: Picture, time_s: float) -> None:
        self.planes: Sequence[np.ndarray] = [picture]
        self.time_s = time_s

    @property
    def shape(self) -> tuple[int, ...]:
        return self.planes[0].shape[:2]

    @property
    def bounds(self) -> Floats:
        return np.array([0.0, 0, *self.shape[::-1]])

    @property
    def picture(self) -> Picture:
        return self.part(self.bounds, 1)

    @property
    def brightness(self) -> np.ndarray:
        """Of every pixel, roughly, at no cost."""
        return self.planes[0][..., 1]

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.fitted(GREY_PX), cv2.COLOR_RGB2GRAY)

    def cut(self, x1: int, y1: int, x2: int, y2: int, size: tuple[int, int]) -> Picture:
        return crops.resized(self.planes[0][y1:y2, x1:x2], *size)

    def at(self, y: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The colours of these pixels."""
        return self.planes[0][y, x]

    def mask(self, outlines: Iterable[Outline]) -> None:
        """In place."""
        self.paint(outlines := list(outlines))
        masks.fill(self.grey, outlines, masks.MASK_COLOUR[1:2])

    def paint(self, outlines: list[Outline]) -> None:
        masks.fill(self.planes[0], outlines)

    def part(self, xyxy: Floats, scale: float) -> Picture:
        width, height = np.rint(sizes(xyxy) * scale).clip(1).astype(int).tolist()
        x1, y1, x2, y2 = xyxy.astype(int).tolist()
        return self.cut(x1, y1, x2, y2, (width, height))

    def fitted(self, longest: int | None) -> Picture:
        """A copy, at most this long on its longer side."""
        return self.part(self.bounds, min(1, (longest or np.inf) / max(self.shape)))

    def view(self, xyxy: Floats, size: int) -> crops.Crop:
        """As `crops.whole`, of this part."""
        part = self.part(xyxy, size / longer_side(xyxy))
        return crops.whole(part, size).within(xyxy, part.shape)

    def around(self, xyxy: Floats, size: int, context: float, lean: float = 0) -> crops.Crop:
        """As `crops.around`."""
        side = context * longer_side(xyxy)
        reach = side / 2 * (abs(np.cos(lean)) + abs(np.sin(lean))) + 2
        box = clipped(2 * (grown(np.tile(centres(xyxy), 2), reach) / 2).round(), self.shape)
        box = box if sizes(box).all() else self.bounds
        part = self.part(box, min(1, MOST_SHRINKING * size / side))
        scale = np.tile(part.shape[1::-1] / sizes(box), 2)
        crop = crops.around(part, (xyxy - np.tile(box[:2], 2)) * scale, size, context, lean)
        return crop.within(box, part.shape)


class YuvFrame(Frame):
    """As a decoder gives it: a plane of brightness, and two of colour at half the size."""

    def __init__(self, planes: Sequence[np.ndarray], to_rgb: Floats, time_s: float) -> None:
        """`to_rgb` is 3 x 4, affine."""
        self.planes, self.to_rgb, self.time_s = planes, to_rgb, time_s

    @property
    def brightness(self) -> np.ndarray:
        return self.planes[0]

    @cached_property
    def grey(self) -> np.ndarray:
        small = crops.fitted(self.planes[0], min(GREY_PX, max(self.shape)))
        gain, black = self.to_rgb[0, 0], self.to_rgb[0] @ (0, 128, 128, 1)
        return cv2.addWeighted(small, float(gain), small, 0, float(black))

    def cut(self, x1: int, y1: int, x2: int, y2: int, size: tuple[int, int]) -> Picture:
        halved = np.s_[y1 // 2 : (y2 + 1) // 2, x1 // 2 : (x2 + 1) // 2]
        parts = self.planes[0][y1:y2, x1:x2], self.planes[1][halved], self.planes[2][halved]
        yuv = cv2.merge([crops.resized(part, *size) for part in parts])
        return np.asarray(cv2.transform(yuv, self.to_rgb))

    def at(self, y: np.ndarray, x: np.ndarray) -> np.ndarray:
        yuv = [self.planes[0][y, x], *(plane[y // 2, x // 2] for plane in self.planes[1:])]
        return (np.stack(yuv, -1) @ self.to_rgb[:, :3].T + self.to_rgb[:, 3]).clip(0, 255)

    def paint(self, outlines: list[Outline]) -> None:
        if outlines:
            colour = np.linalg.solve(self.to_rgb[:, :3], masks.MASK_COLOUR - self.to_rgb[:, 3])
            for plane, level in zip(self.planes, colour.round().tolist(), strict=True):
                masks.fill(plane, outlines, (level,))
