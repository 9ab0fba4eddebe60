"""A folder's labels.csv: which of its clips show a fall, and when."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from detector.errors import Unreadable

LABELS = {"fall": True, "no_fall": False}
NEEDED = {"file", "label"}
# A comma before exactly three digits could be a decimal point or not.
SECONDS = re.compile(r"\d+(\.\d+|,(?!\d{3}$)\d+)?")

type Row = dict[str, str]


@dataclass(frozen=True)
class Clip:
    path: Path
    has_fall: bool
    subject: str
    start_s: float | None = None
    landing_s: float | None = None


def keyword(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())


def seconds(row: Row, column: str) -> float | None:
    text = row.get(column, "")
    if text and not SECONDS.fullmatch(text):
        raise ValueError(f"{column} is {text!r}; write seconds like 2.5")
    return float(text.replace(",", ".")) if text else None


def clip_of(folder: Path, columns: list[str], cells: list[str]) -> Clip:
    if any(cells[len(columns) :]):
        raise ValueError("it has more cells than there are columns")
    row = dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))
    if (label := keyword(row["label"])) not in LABELS:
        raise ValueError(f"the label is {row['label']!r}, not fall or no_fall")
    if not (path := folder / row["file"].replace("\\", "/")).is_file():
        raise ValueError(f"there is no file {row['file']!r}")
    # Names like s1-fall-13 carry the subject before the activity and its number.
    subject = row.get("subject") or path.stem.rsplit("-", 2)[0]
    times = seconds(row, "fall_start_s"), seconds(row, "fall_end_s")
    return Clip(path, LABELS[label], subject, *times)


def table(lines: list[str]) -> tuple[list[str], dict[int, list[str]]]:
    """The columns, and the cells of each line below them that has any, by its number."""
    for delimiter in ",;\t":
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        for heading in reader:
            if set(columns := [keyword(cell) for cell in heading]) >= NEEDED:
                rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
                return columns, {number: cells for number, cells in rows if any(cells)}
    raise Unreadable("labels.csv has no heading with the columns file and label")


def read_labels(folder: Path) -> list[Clip]:
    try:
        columns, rows = table((folder / "labels.csv").read_text("utf-8-sig").splitlines())
    except FileNotFoundError:
        raise Unreadable("it has no labels.csv") from None
    except (UnicodeDecodeError, csv.Error):
        raise Unreadable("labels.csv is not UTF-8 text; save it as CSV UTF-8") from None
    clips: dict[Path, Clip] = {}
    for number, cells in rows.items():
        try:
            clip = clip_of(folder, columns, cells)
            if clips.setdefault(clip.path, clip) is not clip:
                raise ValueError(f"{clip.path.name} is listed twice")
        except ValueError as error:
            raise Unreadable(f"labels.csv, line {number}: {error}") from None
    if not clips:
        raise Unreadable("labels.csv lists no clip")
    return list(clips.values())
