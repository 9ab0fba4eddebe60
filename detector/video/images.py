"""Still images, as a viewer would show them."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from detector.errors import Unreadable
from detector.types import Picture

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF", "GIF", "PPM", "JPEG2000")
MAX_MEGAPIXELS = 120
TOO_LARGE = f"larger than {MAX_MEGAPIXELS} megapixels"

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 10**6 // 2  # Pillow refuses at twice this


def read_image(path: Path) -> Picture | None:
    """None if the file's content is not a still image."""
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.format == "GIF" and getattr(image, "is_animated", False):
                return None
            upright = ImageOps.exif_transpose(image)
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        raise Unreadable(TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise Unreadable(f"a damaged image ({error})") from None
    if upright.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        upright = upright.point(lambda value: value / 257)
    return np.asarray(upright.convert("RGB"))
