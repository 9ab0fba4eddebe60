"""Rows as CSV or XLSX, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import IO

lazy import xlsxwriter

FORMULA = re.compile(r"'*[=+\-@\t\r]")
UTF8_MARK = "\ufeff".encode()  # by which Excel knows the encoding
CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
COLUMN_WIDTH = 20

type Rows = Iterable[Sequence[object]]


def csv_lines(rows: Rows) -> bytes:
    """With a quote before whatever text a spreadsheet would calculate."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode()


def csv_file(rows: Rows) -> bytes:
    return UTF8_MARK + csv_lines(rows)


def write_workbook(sheets: Mapping[str, Rows], file: IO[bytes]) -> None:
    """Each sheet's first row is its heading. Only one row at a time is in memory."""
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        heading = workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        clock = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for y, row in enumerate(rows):
                if not y:
                    sheet.set_column(0, len(row) - 1, COLUMN_WIDTH)
                for x, cell in enumerate(row):
                    match cell:
                        case None | "":
                            pass
                        case datetime():
                            sheet.write_datetime(y, x, cell, clock)
                        case int() | float():
                            sheet.write_number(y, x, cell)
                        case _:
                            sheet.write_string(y, x, str(cell), None if y else heading)
