"""A camera's zones with their times. The worker reads the clock itself, so that schedules and permits
hold while the database is away. Importable without Django.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from dashboard.sites.periods import Period, any_holds
from detector.rules import Rules, Zone, ZoneKind
from detector.vocabulary import Kind


@dataclass(frozen=True)
class Timed:
    zone: Zone
    periods: tuple[Period, ...] = ()  # none means always
    permits: tuple[tuple[Kind, datetime], ...] = ()  # with their ends

    def at(self, now: datetime, time_zone: ZoneInfo) -> Zone | None:
        zone = replace(self.zone, permitted=tuple(kind for kind, end in self.permits if now < end))
        if any_holds(self.periods, now, time_zone):
            return zone
        # A permit also lifts the camera's own rule, which has no schedule.
        return (
            replace(zone, raises=())
            if zone.permitted and zone.kind is not ZoneKind.IGNORE
            else None
        )


@dataclass(frozen=True)
class Plan:
    time_zone: str = "UTC"
    zones: tuple[Timed, ...] = ()

    def apply(self, rules: Rules, now: datetime) -> Rules:
        zones = (timed.at(now, ZoneInfo(self.time_zone)) for timed in self.zones)
        return replace(rules, zones=tuple(filter(None, zones)))
