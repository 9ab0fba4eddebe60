"""How often reviewers found each rule's alerts false."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dashboard.incidents.models import KIND_LABELS, Incident, Origin
from dashboard.reports.days import Days
from dashboard.reports.report import Report, Source, source_namer
from dashboard.reports.sums import regrouped

USUAL_DAYS = 30


class Rule(NamedTuple):
    source: Source
    zone: str  # empty for the camera's own
    kind: str
    origin: str

    @property
    def label(self) -> str:
        return str(KIND_LABELS[self.kind])


@dataclass(frozen=True)
class Record:
    confirmed: int = 0
    unreviewed: int = 0
    false: int = 0
    exempt: int = 0

    @property
    def reviewed(self) -> int:
        return self.confirmed + self.false + self.exempt

    @property
    def false_percent(self) -> int | None:
        return round(100 * self.false / self.reviewed) if self.reviewed else None


def records(report: Report) -> dict[Rule, Record]:
    """Those with the most false alerts first."""
    named, distinct = source_namer(report.site), regrouped(report.sums["rule"], lambda *key: key)
    sums = regrouped(distinct.items(), lambda pk, name, *rest: Rule(named(pk, name), *rest))
    found = ((rule, Record(*values)) for rule, values in sums.items())
    return dict(
        sorted(
            found,
            key=lambda pair: (-pair[1].false, -pair[1].reviewed, pair[0].source.name, pair[0][1:]),
        )
    )


def with_records(incidents: Iterable[Incident]) -> list[tuple[Incident, Record]]:
    """Each with the recent record of the rule that raised it."""

    def key(incident: Incident) -> tuple[object, ...]:
        return incident.camera_id, incident.rule_zone, incident.kind, incident.origin

    known: dict[tuple[object, ...], Record] = {}
    for site, is_demo in {(i.site, i.origin == Origin.DEMO) for i in incidents if i.camera_id}:
        assert site is not None
        origin = Origin.DEMO if is_demo else Origin.LIVE
        found = records(Report(site, Days.ending(site.today, USUAL_DAYS), origin))
        known |= {(r.source.camera_id, *r[1:]): found[r] for r in found if r.source.camera_id}
    return [(incident, known.get(key(incident), Record())) for incident in incidents]
