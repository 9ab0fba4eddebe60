"""The files that a command line names."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from detector.errors import Unreadable

# Only folders are sifted by these. A file that is named is judged by its content.
IMAGE_SUFFIXES = "avif bmp gif heic heif jfif jp2 jpe jpeg jpg pgm png ppm tif tiff webp"
VIDEO_SUFFIXES = (
    "264 265 3g2 3gp asf avi dav dv flv h264 h265 hevc ivf m2ts m4v mjpeg mjpg mkv mov mp4 mpeg mpg "
    "mts mxf ogv ts vob webm wmv y4m"
)
SUFFIXES = frozenset(f".{suffix}" for suffix in f"{IMAGE_SUFFIXES} {VIDEO_SUFFIXES}".split())


@dataclass(frozen=True)
class Input:
    path: str  # as the user wrote it
    name: Path  # below the folder that they named

    def check(self) -> Path:
        path = Path(self.path)
        if path.is_dir():
            raise Unreadable("no images or videos in this folder")
        if not path.stat().st_size:
            raise Unreadable("the file is empty")
        return path


def media_in(folder: Path, skipping: Path | None) -> list[Path]:
    files = []
    for parent, folders, names in folder.walk():
        folders[:] = [
            n for n in folders if not n.startswith(".") and (parent / n).resolve() != skipping
        ]
        files += [parent / name for name in names if not name.startswith(".")]
    return sorted(file for file in files if file.suffix.lower() in SUFFIXES)


def find(paths: Iterable[str], skipping: Path | None = None) -> list[Input]:
    """A folder with nothing to analyse stays in the list, to be reported like any bad file."""
    found = []
    for path in paths:
        files = media_in(Path(path), skipping and skipping.resolve())
        found += [Input(str(file), file.relative_to(path)) for file in files]
        if not files:
            found.append(Input(path, Path(Path(path).name)))
    return found


def reason(error: Unreadable | OSError, file: Input) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    about_output = error.filename and Path(error.filename) != Path(file.path)
    return f"{error.filename}: {error.strerror}" if about_output else error.strerror.lower()
