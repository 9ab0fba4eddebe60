from dataclasses import dataclass

from detector.frames import Frame
from detector.types import Floats


@dataclass(frozen=True)
class Subject:
    """Something for a network to look at closely."""

    frame: Frame
    xyxy: Floats
    lean: float = 0  # radians clockwise. The networks read upright people best, so it is undone.
    length: float = 0  # of the body, where the box may hold only a part of it
    is_steady: bool = False  # upright and not about to fall, so that little beside them matters
