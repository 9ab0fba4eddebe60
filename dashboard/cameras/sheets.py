"""The text of a CSV file as rows, however a spreadsheet or a person has saved it."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import charset_normalizer
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dashboard.spreadsheets import FORMULA

MAX_BYTES, MAX_ROWS = 2**20, 1000
MOST_TITLE_LINES = 20
# What Excel writes: Unicode, or the code page of a Western or a Chinese Windows.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030"]
GARBLED = re.compile("[\x80-\xff]{4}")  # a few Chinese letters, read as Western ones
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Sheet:
    columns: list[str]  # an unknown one as it was written, and only if it has a name
    rows: dict[int, list[str]]  # by line number


def keyword(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", normalize("NFKC", text).casefold()))


def read(data: bytes, names: Mapping[str, str], needed: Collection[str]) -> Sheet:
    """`names` gives the column that each known heading stands for."""
    if data.startswith(WORKBOOKS):
        raise ValidationError(_("This is a workbook. In Excel, save it as CSV UTF-8."))
    readings = map(str, charset_normalizer.from_bytes(data, threshold=1, cp_isolation=ENCODINGS))
    if (text := min(readings, key=lambda text: bool(GARBLED.search(text)), default=None)) is None:
        raise ValidationError(_("This is not a text file. In Excel, save it as CSV UTF-8."))
    text = normalize("NFC", text.lstrip("\ufeff"))
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            for _number, heading in zip(range(MOST_TITLE_LINES), reader, strict=False):
                columns = [names.get(keyword(cell), cell.strip()) for cell in heading]
                if set(columns) >= set(needed):
                    return Sheet(columns, rows_of(reader, heading))
        except csv.Error:
            raise ValidationError(
                _("Line %(number)d has a quote that is never closed."),
                params={"number": reader.line_num},
            ) from None
    raise ValidationError(
        _("The file needs a heading with the columns %(names)s."),
        params={"names": _(" and ").join(needed)},
    )


def rows_of(reader: Any, heading: list[str]) -> dict[int, list[str]]:
    numbered = ((reader.line_num, row) for row in reader)
    rows = {line: row for line, row in numbered if "".join(row).strip() and row != heading}
    if not 0 < len(rows) <= MAX_ROWS:
        raise ValidationError(
            _("The file must have from 1 to %(count)d rows below its heading."),
            params={"count": MAX_ROWS},
        )
    return rows


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
