"""A report as CSV, XLSX and PDF."""

import io
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from django.utils import timezone, translation
from django.utils.text import slugify
from django.utils.translation import gettext as _

from dashboard import spreadsheets
from dashboard.incidents.models import Origin
from dashboard.reports import charts, hotspots, notes, tables
from dashboard.reports.report import Report

HERE = Path(__file__).parent
TYPESET = "import sys, typst; typst.compile(sys.argv[1], sys.argv[2], font_paths=sys.argv[3:])"
MOST_FALLS_IN_PDF = 500


def title(report: Report) -> str:
    demo = _("Demo") if report.origin == Origin.DEMO else ""
    return " · ".join(map(str, filter(None, [report.site, report.camera, demo])))


def sheets(report: Report) -> dict[str, spreadsheets.Rows]:
    every = (
        tables.overall(report),
        *tables.breakdowns(report).values(),
        tables.hours(report),
        tables.answers(report),
        tables.falls(report, None),
    )
    about = [[title(report)], [tables.days_text(report)], *([note] for note in notes.of(report))]
    return {table.title: table.for_spreadsheet() for table in every} | {_("Notes"): about}


def as_csv(report: Report) -> bytes:
    def rows() -> Iterator[Sequence[object]]:
        for name, sheet in sheets(report).items():
            yield from ([name], *sheet, [])

    return spreadsheets.csv_file(rows())


def as_xlsx(report: Report) -> bytes:
    spreadsheets.write_workbook(sheets(report), file := io.BytesIO())
    return file.getvalue()


def as_pdf(report: Report) -> bytes:
    """The template gets data and never markup, so that names stay text."""

    def shown(table: tables.Table) -> dict[str, Any]:
        headings = [column.heading for column in table.columns]
        return {
            "title": table.title,
            "headings": headings,
            "rows": table.texts,
            "names": table.names,
        }

    cameras, falls = hotspots.busiest(report), tables.falls(report, MOST_FALLS_IN_PDF)
    data = {
        "language": str(translation.get_language())[:2],
        "title": title(report),
        "days": tables.days_text(report),
        "made": report.site.written(timezone.now()),
        "words": notes.captions(),
        "headline": charts.headline(report),
        "heat": charts.heat_map(report),
        "hotspots": [camera.name for camera in cameras],
        "overall": shown(tables.overall(report)),
        "answers": shown(tables.answers(report)),
        "falls": shown(falls),
        "more_falls": notes.on_falls(report, len(falls.rows)),
        "notes": notes.of(report),
        **{name: shown(table) for name, table in tables.breakdowns(report).items()},
    }
    with TemporaryDirectory() as folder:
        (HERE / "report.typ").copy(main := Path(folder, "report.typ"))
        main.with_name("report.json").write_text(json.dumps(data))
        main.with_name("trend.svg").write_text(charts.trend(report))
        for number, camera in enumerate(cameras):
            main.with_name(f"{number}.jpg").write_bytes(hotspots.jpeg(report, camera))
        # In a process of its own, since Typst keeps hundreds of megabytes afterwards.
        pdf = main.with_suffix(".pdf")
        subprocess.run([sys.executable, "-P", "-c", TYPESET, main, pdf, HERE / "fonts"], check=True)
        return pdf.read_bytes()


class Format(NamedTuple):
    write: Callable[[Report], bytes]
    content_type: str


FORMATS = {
    "pdf": Format(as_pdf, "application/pdf"),
    "xlsx": Format(as_xlsx, spreadsheets.XLSX),
    "csv": Format(as_csv, spreadsheets.CSV),
}


def file_of(report: Report, suffix: str) -> tuple[str, bytes, str]:
    """Its name, content and type."""
    name = slugify(f"{title(report)} {report.days.first} {report.days.last}", allow_unicode=True)
    return f"{name}.{suffix}", FORMATS[suffix].write(report), FORMATS[suffix].content_type
