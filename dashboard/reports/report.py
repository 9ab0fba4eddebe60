"""One site's figures over a run of days."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from dashboard.cameras.models import Camera
from dashboard.incidents.filters import on_days
from dashboard.incidents.models import Incident, IncidentQuerySet, Origin
from dashboard.reports.days import Days
from dashboard.reports.digests import sums_of
from dashboard.reports.figures import Answers, Figures
from dashboard.reports.sums import NO_COUNTS, Sums, Values, regrouped, total
from dashboard.reports.types import TIMES
from dashboard.sites.models import Site
from detector.vocabulary import Item, Kind

NOTHING = total([])
FALLS = [kind for kind in Kind if kind.is_urgent]


class Source(NamedTuple):
    """A camera under its present name or, with no id, under the one that it had."""

    name: str
    camera_id: int | None


def source_namer(site: Site) -> Callable[[int | None, str], Source]:
    sources = {pk: Source(name, pk) for pk, name in site.cameras.values_list("pk", "name")}
    return lambda pk, name: sources.get(pk or 0) or Source(name, None)


def in_order[Key: Hashable](figures: dict[Key, Figures]) -> dict[Key, Figures]:
    """By name, with Camera 2 before Camera 10."""

    def padded(key: Key) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(9), repr(key).casefold())

    return {key: figures[key] for key in sorted(figures, key=padded)}


@dataclass(frozen=True)
class Report:
    site: Site
    days: Days
    origin: Origin = Origin.LIVE
    camera: Camera | None = None

    @cached_property
    def sums(self) -> Sums:
        return sums_of(self.site, self.days, self.origin, self.camera)

    @cached_property
    def previous(self) -> Report:
        return Report(self.site, self.days.previous, self.origin, self.camera)

    @cached_property
    def whole(self) -> Values:
        return total(values for _, values in self.sums["shift"])

    @cached_property
    def overall(self) -> Figures:
        return Figures.of(self.whole)

    @cached_property
    def by_day(self) -> dict[date, Figures]:
        days = regrouped(self.sums["day"], date.fromisoformat)
        return {day: Figures.of(days.get(day, NOTHING)) for day in self.days}

    @cached_property
    def by_shift(self) -> dict[str, Figures]:
        return in_order({k: Figures.of(v) for k, v in regrouped(self.sums["shift"], str).items()})

    @cached_property
    def by_hour(self) -> dict[tuple[int, int], Figures]:
        """By weekday, of which Monday is 0, and hour."""
        hours = regrouped(self.sums["hour"], lambda weekday, hour: (weekday - 1, hour))
        cells = ((weekday, hour) for weekday in range(7) for hour in range(24))
        return {cell: Figures.of(hours.get(cell, NOTHING)) for cell in cells}

    @cached_property
    def by_kind(self) -> dict[Kind, Figures]:
        """Each against all of the time that was observed."""
        counts, times = regrouped(self.sums["kind"], Kind), self.whole[: len(TIMES)]
        return {
            kind: Figures.of(
                [*times, *counts.get(kind, NO_COUNTS)],
                [item for item in Item if item.violation is kind],
            )
            for kind in Kind
        }

    @cached_property
    def places(self) -> dict[tuple[Source, str], Values]:
        named = source_namer(self.site)
        return regrouped(self.sums["place"], lambda pk, name, zone: (named(pk, name), zone))

    @cached_property
    def cameras(self) -> dict[Source, Values]:
        return regrouped(self.places.items(), lambda source, _zone: source)

    @cached_property
    def by_camera(self) -> dict[Source, Figures]:
        return in_order({source: Figures.of(values) for source, values in self.cameras.items()})

    @cached_property
    def by_zone(self) -> dict[tuple[Source, str] | None, Figures]:
        """None is all that lies outside zones. A zone's coverage is its camera's."""
        zones: dict[tuple[Source, str] | None, Figures] = {
            (source, zone): Figures.of(values, cameras=self.cameras[source])
            for (source, zone), values in self.places.items()
            if zone
        }
        outside = total(values for (_, zone), values in self.places.items() if not zone)
        return in_order(zones) | {None: Figures.of(outside)}

    def answers(self, *, urgent: bool) -> Answers:
        waits = regrouped(self.sums["answer"], lambda kind, wait: (kind in FALLS, wait))
        return Answers.of([(wait, sum(n)) for (fell, wait), n in waits.items() if fell == urgent])

    @property
    def incidents(self) -> IncidentQuerySet:
        where = {"camera": self.camera} if self.camera else {"site": self.site}
        found = Incident.objects.filter(**where, origin=self.origin)
        return on_days(found, self.days.first, self.days.last)

    @property
    def falls(self) -> IncidentQuerySet:
        return self.incidents.filter(kind__in=FALLS).defer("trace", "rule", "spot")

    @property
    def query(self) -> dict[str, object]:
        """The filter that gives this report, or its incidents."""
        camera = {"camera": self.camera.pk} if self.camera else {}
        return {"site": self.site.pk, **camera, "origin": self.origin.value, **self.days.query}
