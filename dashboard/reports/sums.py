"""Times and counts of incidents, added up by the database along each dimension of a report."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from django.db.models import BigIntegerField, Count, Q, Sum
from django.db.models.functions import Cast, ExtractIsoWeekDay

from dashboard.cameras.models import Camera
from dashboard.incidents.models import Incident, Origin, Review
from dashboard.reports.days import Days
from dashboard.reports.models import Tally
from dashboard.reports.types import TIMES
from dashboard.sites.models import Site

COUNTS = (Review.CONFIRMED, Review.UNREVIEWED, Review.FALSE, Review.EXEMPT)
MEASURES = (*TIMES, *COUNTS)
NO_TIMES, NO_COUNTS = (0,) * len(TIMES), (0,) * len(COUNTS)
CAMERA = ("camera", "camera_name")
# Along these, incidents and time stand side by side.
TIMED: dict[str, tuple[Any, ...]] = {
    "day": ("day",),
    "post": (*CAMERA, "zone", "shift"),
    "hour": (ExtractIsoWeekDay("day"), "hour"),
}
# Both are parts of one key, which spares reading the same rows twice.
PARTS_OF_POST = {"place": slice(0, 3), "shift": slice(3, 4)}
DIMENSIONS = ("day", "hour", *PARTS_OF_POST, "kind", "answer", "rule")

type Values = Sequence[int]  # one for each of MEASURES or, along the other dimensions, of COUNTS
type Row = tuple[Sequence[Any], Values]  # its key first
type Sums = dict[str, list[Row]]  # by dimension; keys may repeat


def total(values: Iterable[Values]) -> Values:
    return [*map(sum, zip(*values, strict=True))] or [0] * len(MEASURES)


def regrouped[Key: Hashable](rows: Iterable[Row], key: Callable[..., Key]) -> dict[Key, Values]:
    groups = defaultdict(list)
    for parts, values in rows:
        groups[key(*parts)].append(values)
    return {name: total(group) if group[1:] else group[0] for name, group in groups.items()}


def merged(sums: Sums) -> Sums:
    """With each key once."""
    return {name: [*regrouped(sums[name], lambda *key: key).items()] for name in DIMENSIONS}


def counted(incidents: Any, *key: Any, before: tuple[int, ...] = ()) -> list[Row]:
    counts = {f"{review}_count": Count("review", filter=Q(review=review)) for review in COUNTS}
    rows = incidents.order_by().values_list(*key).annotate(**counts)
    return [(row[: len(key)], before + row[len(key) :]) for row in rows]


def timed(tallies: Any, *key: Any) -> list[Row]:
    times = {f"all_{name}": Cast(Sum(name), BigIntegerField()) for name in TIMES}
    rows = tallies.values_list(*key).annotate(**times)
    return [(row[: len(key)], row[len(key) :] + NO_COUNTS) for row in rows]


class AddedUp(dict[str, list[Row]]):
    """Asks the database for a dimension only when that is wanted."""

    def __init__(
        self, site: Site, days: Days, origin: Origin, camera: Camera | None = None
    ) -> None:
        where = {"camera": camera} if camera else {"site": site}
        self.within, self.origin = Q(**where, day__range=(days.first, days.last)), origin

    def __missing__(self, name: str) -> list[Row]:
        incidents = Incident.objects.filter(self.within, origin=self.origin)
        if part := PARTS_OF_POST.get(name):
            rows: list[Row] = [*regrouped(self["post"], lambda *key: key[part]).items()]
        elif name == "kind":
            rows = counted(incidents, "kind")
        elif name == "answer":
            rows = counted(incidents.filter(low_confidence=False), "kind", "waited_s")
        elif name == "rule":
            with_trials = Incident.objects.filter(
                self.within, origin__in=(self.origin, Origin.TRIAL)
            )
            rows = counted(with_trials, *CAMERA, "rule_zone", "kind", "origin")
        else:
            tallies = Tally.objects.filter(self.within, origin=self.origin)
            rows = timed(tallies, *TIMED[name]) + counted(incidents, *TIMED[name], before=NO_TIMES)
        self[name] = [((str(key[0]),), values) for key, values in rows] if name == "day" else rows
        return self[name]
