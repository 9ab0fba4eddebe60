"""Network inputs cut from a picture, with the way back to its pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from detector.geometry import centres, longer_side, sizes
from detector.types import Floats, Picture

PADDING = (114, 114, 114)
SIZE_STEP = 32


@dataclass(frozen=True)
class Crop:
    picture: Picture
    to_source: Floats  # 2 x 3, affine

    def source_points(self, points: Floats) -> Floats:
        return points @ self.to_source[:, :2].T + self.to_source[:, 2]

    def within(self, xyxy: Floats, shape: tuple[int, ...]) -> "Crop":
        """For a crop of a picture of this shape, which shows this part of the source."""
        scale = sizes(xyxy) / shape[1::-1]
        return Crop(
            self.picture, self.to_source * scale[:, None] + np.c_[np.zeros((2, 2)), xyxy[:2]]
        )

    def narrowed(self, width: int) -> "Crop":
        left = (self.picture.shape[1] - width) // 2
        return Crop(
            self.picture[:, left : left + width],
            self.to_source @ [[1, 0, left], [0, 1, 0], [0, 0, 1]],
        )

    def turned(self, *, clockwise: bool) -> "Crop":
        height, width = self.picture.shape[:2]
        back = [[0, 1, 0], [-1, 0, height]] if clockwise else [[0, -1, width], [1, 0, 0]]
        picture = np.rot90(self.picture, -1 if clockwise else 1)
        return Crop(picture, self.to_source @ np.array([*back, [0, 0, 1]]))


def stepped(length: float) -> int:
    return SIZE_STEP * round(length / SIZE_STEP)


def resized(picture: Picture, width: int, height: int) -> Picture:
    """Halves first, which keeps fine detail from aliasing at a fraction of INTER_AREA's cost."""
    image: np.ndarray = picture
    while image.shape[1] > 2 * width and image.shape[0] > 2 * height:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return np.asarray(cv2.resize(image, (width, height)))


def fitted(picture: Picture, longer: int) -> Picture:
    """Scaled so that its longer side has this length."""
    height, width = picture.shape[:2]
    scale = longer / max(height, width)
    return resized(picture, max(1, round(width * scale)), max(1, round(height * scale)))


def whole(picture: Picture, size: int) -> Crop:
    """All of the picture, `size` on its longer side, padded to the network's step."""
    small = fitted(picture, size)
    height, width = small.shape[:2]
    padded = cv2.copyMakeBorder(
        small, 0, -height % SIZE_STEP, 0, -width % SIZE_STEP, cv2.BORDER_CONSTANT, value=PADDING
    )
    to_source = np.array([[picture.shape[1] / width, 0, 0], [0, picture.shape[0] / height, 0]])
    return Crop(np.asarray(padded), to_source)


def around(picture: Picture, xyxy: Floats, size: int, context: float, lean: float = 0) -> Crop:
    """A square of `context` times the box's longer side.

    A body that leans clockwise by `lean` radians stands upright in it.
    """
    side, centre = context * longer_side(xyxy), centres(xyxy)
    cos, sin = np.cos(lean), np.sin(lean)
    turn = np.array([[cos, -sin], [sin, cos]]) * side / size
    to_source = np.c_[turn, centre - turn.sum(1) * size / 2]
    # Warping picks single pixels, so a large person is warped large and then scaled down.
    oversampling = 2 if side > 2 * size else 1
    warp = to_source / [oversampling, oversampling, 1]
    warp[:, 2] += (warp[:, :2].sum(1) - 1) / 2  # OpenCV counts from pixel centres
    warped = cv2.warpAffine(
        picture,
        warp,
        (size * oversampling,) * 2,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=PADDING,
    )
    return Crop(resized(np.asarray(warped), size, size), to_source)
