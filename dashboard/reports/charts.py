"""A report's headline, trend and heat map, laid out once for the page and the PDF."""

from math import ceil
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from dashboard.reports.report import Report
from dashboard.reports.tables import figure_columns
from dashboard.sites.periods import DAYS

LEFT, WIDTH = 52, 900
# The top and the height of the trend's three bands.
COMPLIANCE, INCIDENTS, COVERAGE = (26, 80), (146, 90), (276, 26)
MOST_LABELS, HEAT_LEVELS = 8, 5


def headline(report: Report) -> list[dict[str, str]]:
    columns, cards = figure_columns(), []
    for name in ("compliance", "coverage", "confirmed_rate", "unreviewed"):
        now, before = (getattr(each.overall, name) for each in (report, report.previous))
        arrow = "" if None in (now, before) or now == before else "▲" if now > before else "▼"
        column, was = columns[name], _("Period before: %(figure)s")
        cards.append(
            {
                "heading": column.heading,
                "figure": column.text(now),
                "arrow": arrow,
                "before": was % {"figure": column.text(before)},
            }
        )
    return cards


def trend(report: Report) -> str:
    """As SVG. The line breaks over days on which nothing was judged."""
    days = report.by_day
    step, every = WIDTH / len(days), ceil(len(days) / MOST_LABELS)
    most = max(1, *((f.confirmed or 0) + (f.unreviewed or 0) for f in days.values()))
    least = min(
        90, *(10 * (f.compliance // 10) for f in days.values() if f.compliance is not None), 90
    )
    paths, labels, was_judged = (
        dict.fromkeys(["line", "dots", "confirmed", "unreviewed"], ""),
        [],
        False,
    )
    paths |= {"covered": "", "blind": ""}

    def bar(name: str, band: tuple[int, int], low: float, high: float) -> None:
        if high > low:
            width, top = min(0.7 * step, 44), band[0] + band[1] * (1 - high)
            height = band[1] * (high - low)
            paths[name] += f"M{x - width / 2:.1f} {top:.1f}h{width:.1f}v{height:.1f}h-{width:.1f}z"

    for number, (day, figures) in enumerate(days.items()):
        x = LEFT + (number + 0.5) * step
        if figures.compliance is not None:
            y = COMPLIANCE[0] + COMPLIANCE[1] * (100 - figures.compliance) / (100 - least)
            paths["line"] += f"{'L' if was_judged else 'M'}{x:.1f} {y:.1f}"
            paths["dots"] += f"M{x:.1f} {y:.1f}h0.01"
        was_judged, confirmed = figures.compliance is not None, (figures.confirmed or 0) / most
        bar("confirmed", INCIDENTS, 0, confirmed)
        bar("unreviewed", INCIDENTS, confirmed, confirmed + (figures.unreviewed or 0) / most)
        bar("covered", COVERAGE, 0, covered := (figures.coverage or 0) / 100)
        bar("blind", COVERAGE, covered, 1)
        if number % every == 0:
            labels.append((f"{x:.1f}", f"{day:%m-%d}"))
    bands = [
        (_("Compliance"), *COMPLIANCE, f"{least:.0f}%", "100%"),
        (_("Incidents"), *INCIDENTS, "0", f"{most:,}"),
        (_("Coverage"), *COVERAGE, "0%", "100%"),
    ]
    context = {"bands": bands, "labels": labels, "dot": 7 if len(days) < 40 else 3, **paths}
    return render_to_string("reports/trend.html", context)


def heat_map(report: Report) -> list[dict[str, Any]]:
    """Shaded by the incidents that stand: those confirmed, and those not yet reviewed."""
    counts = {cell: (f.confirmed or 0, f.unreviewed or 0) for cell, f in report.by_hour.items()}
    most = max(1, *map(sum, counts.values()))

    def cell(weekday: int, hour: int) -> dict[str, Any]:
        confirmed, unreviewed = counts[weekday, hour]
        is_blind = report.by_hour[weekday, hour].coverage is None and not confirmed + unreviewed
        return {
            "level": "blind"
            if is_blind
            else str(ceil(HEAT_LEVELS * (confirmed + unreviewed) / most)),
            "confirmed": "" if is_blind else str(confirmed),
            "unreviewed": f"+{unreviewed}" if unreviewed else "",
        }

    return [
        {"name": _(name), "cells": [cell(weekday, hour) for hour in range(24)]}
        for weekday, name in enumerate(DAYS)
    ]
