"""What the report's page shows."""

from html import escape
from typing import Any
from urllib.parse import urlencode

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from dashboard.reports import charts, files, hotspots, notes, tables
from dashboard.reports.days import Days
from dashboard.reports.report import Report

MOST_FALLS, MOST_UNFOLDED_ROWS = 20, 20


def shown(table: tables.Table) -> dict[str, Any]:
    """The rows are written here, since a template takes a quarter of a second over a large site's."""

    def row(number: int, texts: list[str]) -> str:
        first, *names = map(escape, texts[: table.names])
        if link := table.links.get(number):
            first = f'<a href="{escape(link)}">{first}</a>'
        words = "".join(f'<td class="words">{name}</td>' for name in names)
        figures = escape("\t".join(texts[table.names :])).replace("\t", "</td><td>")
        return f'<tr><th scope="row">{first}</th>{words}<td>{figures}</td></tr>'

    body = SafeString("".join(row(*numbered) for numbered in enumerate(table.texts)))
    return {"table": table, "body": body, "is_folded": len(table.rows) > MOST_UNFOLDED_ROWS}


def context(report: Report) -> dict[str, Any]:
    today, falls = report.site.today, tables.falls(report, MOST_FALLS)
    usual = {
        _("Last 7 days"): Days.ending(today, 7),
        _("Last week"): Days.week_before(today),
        _("Last 30 days"): Days.ending(today, 30),
        _("Last month"): Days.month_before(today),
    }
    return {
        "report": report,
        "query": urlencode(report.query),
        "title": files.title(report),
        "days": tables.days_text(report),
        "usual": [
            (n, urlencode(report.query | d.query), d == report.days) for n, d in usual.items()
        ],
        "words": notes.captions(),
        "headline": charts.headline(report),
        "trend": charts.trend(report),
        "heat": charts.heat_map(report),
        "hotspots": hotspots.busiest(report),
        "overall": shown(tables.overall(report)),
        "answers": shown(tables.answers(report)),
        "falls": shown(falls),
        "more_falls": notes.on_falls(report, len(falls.rows)),
        "by": {name: shown(table) for name, table in tables.breakdowns(report).items()},
        "notes": notes.of(report),
    }
