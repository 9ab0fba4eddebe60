from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from detector.types import Picture


@cache
def sample_photo(name: str) -> Picture:
    """One of those that come with Ultralytics."""
    package = find_spec("ultralytics")  # not imported, which would take seconds
    if not (package and package.origin):
        raise ModuleNotFoundError("The sample photos of the ultralytics package are needed.")
    path = Path(package.origin).parent / "assets" / f"{name}.jpg"
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB))
