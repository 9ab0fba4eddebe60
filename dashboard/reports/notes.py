"""What a report says in words, so that its figures are not misread."""

from django.utils.translation import gettext as _

from dashboard.cameras.models import Worker
from dashboard.reports.report import FALLS, Report
from dashboard.reports.sums import COUNTS
from dashboard.wording import listed, translated


def captions() -> dict[str, str]:
    return {
        "report": _("Safety report"),
        "trend": _("Day by day"),
        "heat": _("By hour and weekday"),
        "heat_key": _("Confirmed incidents, + unreviewed ones. Hatched hours were not monitored."),
        "hotspots": _("Hot spots"),
        "hotspots_key": _(
            "Where people stood, on the cameras with the most incidents. Confirmed incidents glow; "
            "unreviewed ones are rings."
        ),
        "notes": _("Notes"),
    }


def on_falls(report: Report, listed_count: int) -> str:
    count = sum(getattr(report.by_kind[kind], review) or 0 for kind in FALLS for review in COUNTS)
    if not count:
        is_blind = report.overall.coverage is None
        return _("Not monitored") if is_blind else _("No fall was seen in the monitored time.")
    more = _("These are the latest of %(count)s. The spreadsheets list them all.")
    return more % {"count": f"{count:,}"} if count > listed_count else ""


def of(report: Report) -> list[str]:
    notes = [
        _("Coverage is the share of the time that the cameras gave sound, analysed pictures."),
        _(
            "Compliance is the share of judged person-time with the required gear worn, over all "
            "items. Time in which the gear could not be seen is left out, and reviews do not change it. "
            "Its change is in percentage points."
        ),
        _(
            "Person-hours are the time that people were in view. Someone on two cameras counts twice."
        ),
        _("Days and hours are those of %(zone)s.") % {"zone": report.site.time_zone},
    ]
    if report.days.last >= report.site.today:
        notes.append(_("The last day is not over."))
    if doubted := Worker.objects.doubted():
        text = _("Low-confidence checks, whose figures are less sure: %(gear)s.")
        notes.append(text % {"gear": listed(translated(item.label).lower() for item in doubted)})
    return notes
