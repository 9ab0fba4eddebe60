"""A report as tables, which the page and every file show as they are."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _

from dashboard.cameras.templatetags.spans import span
from dashboard.incidents.models import KIND_LABELS, STAYED_DOWN, Review
from dashboard.reports.figures import Figures, written_rate
from dashboard.reports.report import Report, Source
from dashboard.sites.periods import DAYS

NONE = "\N{EN DASH}"


def seconds(count: int) -> str:
    return span(timedelta(seconds=count))


class Column(NamedTuple):
    heading: str
    written: Callable[[Any], str] = str
    unit: str = ""  # which a spreadsheet's numbers cannot carry
    instead: str = ""  # of a figure that there is not

    def text(self, value: object) -> str:
        return (self.instead or NONE) if value is None else self.written(value)


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    rows: list[Sequence[object]]
    names: int = 1  # how many of the columns say what a row is about
    links: Mapping[int, str] = field(default_factory=dict)  # by row

    @property
    def texts(self) -> list[list[str]]:
        return [list(map(Column.text, self.columns, row, strict=True)) for row in self.rows]

    def for_spreadsheet(self) -> Iterator[Sequence[object]]:
        yield [f"{c.heading} ({c.unit})" if c.unit else c.heading for c in self.columns]
        for row in self.rows:
            pairs = zip(self.columns, row, strict=True)
            yield [column.instead if value is None else value for column, value in pairs]


def figure_columns() -> dict[str, Column]:
    share, count, rate = "{:.1f}%".format, "{:,}".format, written_rate
    return {
        "coverage": Column(_("Coverage"), share, "%", _("Not monitored")),
        "person_hours": Column(_("Person-hours"), "{:,.2f}".format),
        "compliance": Column(_("Compliance"), share, "%"),
        "confirmed": Column(_("Confirmed"), count),
        "confirmed_rate": Column(_("Confirmed per person-hour"), rate),
        "unreviewed": Column(_("Unreviewed"), count),
        "unreviewed_rate": Column(_("Unreviewed per person-hour"), rate),
        "false": Column(_("False"), count),
        "exempt": Column(_("Exempt"), count),
    }


def breakdown[Key](
    title: str,
    headings: Sequence[str],
    figures: Mapping[Key, Figures],
    named: Callable[[Key], Sequence[object]],
    before: Mapping[Key, Figures] | None = None,
    link: Callable[[Key], str] = lambda key: "",
) -> Table:
    columns, rows = figure_columns(), list[Sequence[object]]()
    at = len(headings) + list(columns).index("compliance") + 1
    all_columns = [*map(Column, headings), *columns.values()]
    if before is not None:
        all_columns.insert(at, Column(_("Change"), "{:+.1f}".format, _("points")))
    for key, now in figures.items():
        rows.append(row := [*named(key), *(getattr(now, name) for name in columns)])
        if before is not None:
            row.insert(
                at, change(now.compliance, before[key].compliance if key in before else None)
            )
    return Table(title, all_columns, rows, len(headings), dict(enumerate(map(link, figures))))


def change(now: float | None, before: float | None) -> float | None:
    return None if now is None or before is None else round(now - before, 1)


def camera_name(source: Source) -> str:
    return source.name if source.camera_id else _("%(name)s (removed)") % {"name": source.name}


def days_text(report: Report) -> str:
    first, last = report.days.first, report.days.last
    return (
        str(first) if first == last else _("%(first)s to %(last)s") % {"first": first, "last": last}
    )


def overall(report: Report) -> Table:
    both = {days_text(each): each.overall for each in (report, report.previous)}
    return breakdown(_("Against the period before"), [_("Days")], both, lambda days: [days])


def breakdowns(report: Report) -> dict[str, Table]:
    before = report.previous
    query = urlencode({name: value for name, value in report.query.items() if name != "camera"})
    reports, incidents = reverse("report"), reverse("incidents")

    def link(path: str, **more: object) -> str:
        more = {"camera": report.camera.pk, **more} if report.camera else more
        return f"{path}?{query}&{urlencode(more)}" if all(more.values()) else ""

    return {
        "kind": breakdown(
            _("By kind"),
            [_("Kind")],
            report.by_kind,
            lambda kind: [str(KIND_LABELS[kind])],
            before.by_kind,
            lambda kind: link(incidents, kind=kind),
        ),
        "shift": breakdown(
            _("By shift"),
            [_("Shift")],
            report.by_shift,
            lambda shift: [shift or _("Outside shifts")],
            before.by_shift,
            lambda shift: link(incidents, shift=shift),
        ),
        "camera": breakdown(
            _("By camera"),
            [_("Camera")],
            report.by_camera,
            lambda source: [camera_name(source)],
            before.by_camera,
            lambda source: link(reports, camera=source.camera_id),
        ),
        "zone": breakdown(
            _("By zone"),
            [_("Zone")],
            report.by_zone,
            lambda at: [f"{at[1]} · {camera_name(at[0])}" if at else _("Outside zones")],
            before.by_zone,
            lambda at: link(incidents, camera=at[0].camera_id, zone=at[1]) if at else "",
        ),
        "day": breakdown(_("By day"), [_("Date")], report.by_day, lambda day: [str(day)]),
    }


def hours(report: Report) -> Table:
    return breakdown(
        _("By hour and weekday"),
        [_("Weekday"), _("Hour")],
        report.by_hour,
        lambda cell: [_(DAYS[cell[0]]), cell[1]],
    )


def answers(report: Report) -> Table:
    waits = (_("Median"), _("Nine in ten within"), _("Longest"))
    columns = [
        Column(_("Kind")),
        *(Column(heading, "{:,}".format) for heading in (_("Alarms"), _("Acknowledged"))),
        *(Column(heading, seconds, "s") for heading in waits),
    ]
    rows: list[Sequence[object]] = [
        [name, *vars(report.answers(urgent=urgent)).values()]
        for name, urgent in ((_("Falls and people down"), True), (_("Other alarms"), False))
    ]
    return Table(_("Time to acknowledge"), columns, rows)


def falls(report: Report, most: int | None) -> Table:
    def local(at: datetime) -> datetime:
        return at.astimezone(zone).replace(tzinfo=None, microsecond=0)

    zone, reviews = report.site.zone, {review.value: str(review.label) for review in Review}
    kinds = {None: str(STAYED_DOWN)} | {kind: str(label) for kind, label in KIND_LABELS.items()}
    fields = [
        "id",
        "raised_at",
        "escalated_at",
        "acknowledged_at",
        "kind",
        "camera_name",
        "zone",
        "review",
    ]
    found: Iterable[Any] = list(report.falls.values_list(*fields, named=True)[:most])
    names = (_("Raised"), _("Kind"), _("Place"), _("Review"))
    rows: list[Sequence[object]] = [
        [
            local(fall.raised_at),
            kinds[None if fall.escalated_at else fall.kind],
            " · ".join(filter(None, [fall.zone, fall.camera_name])),
            reviews[fall.review],
            fall.acknowledged_at and round((fall.acknowledged_at - fall.raised_at).total_seconds()),
        ]
        for fall in found
    ]
    waited = Column(_("Acknowledged after"), seconds, "s", _("Never"))
    links = {row: reverse("incident", args=[fall.id]) for row, fall in enumerate(found)}
    return Table(_("Falls"), [*map(Column, names), waited], rows, len(names), links)
