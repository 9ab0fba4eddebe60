"""What a camera or a file is watched for, and where. Plain types only."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from detector.vocabulary import Item, Kind

type Point = tuple[float, float]  # from 0 to 1, across and down the picture
type Outline = tuple[Point, ...]


class ZoneKind(StrEnum):
    GEAR = "gear"
    KEEP_OUT = "keep_out"
    IGNORE = "ignore"
    MASK = "mask"


def edges(outline: Outline) -> Iterator[tuple[Point, Point]]:
    return pairwise((*outline, outline[0]))


def area(outline: Outline) -> float:
    return abs(sum(x1 * y2 - y1 * x2 for (x1, y1), (x2, y2) in edges(outline))) / 2


@dataclass(frozen=True)
class Zone:
    kind: ZoneKind
    outline: Outline
    raises: tuple[Kind, ...] = ()
    permitted: tuple[
        Kind, ...
    ] = ()  # here neither this zone nor the camera's own rule raises these
    is_trial: bool = False
    ignores_falls: bool = False
    id: int = 0
    name: str = ""
    version: int = 0

    def contains(self, point: Point) -> bool:
        x, y = point
        crossings = sum(
            (y1 > y) != (y2 > y) and x < x1 + (y - y1) / (y2 - y1) * (x2 - x1)
            for (x1, y1), (x2, y2) in edges(self.outline)
        )
        return crossings % 2 == 1


@dataclass(frozen=True)
class Rule:
    kind: Kind
    zone: Zone | None = None  # None for the camera's own

    @property
    def is_trial(self) -> bool:
        return self.zone is not None and self.zone.is_trial


@dataclass(frozen=True)
class Rules:
    """Those in force at one moment. Falls are always watched."""

    required: tuple[Item, ...] = ()
    down_after_s: float = 20  # then a fall escalates, and someone found lying is `person_down`
    zones: tuple[Zone, ...] = ()
    blur_faces: bool = True
    trains_on_faces: bool = False  # the frames that are kept for training are not blurred

    @property
    def masks(self) -> list[Outline]:
        return [zone.outline for zone in self.zones if zone.kind is ZoneKind.MASK]

    def anywhere(self) -> list[Rule]:
        own = [Rule(item.violation) for item in self.required]
        return own + [Rule(kind, zone) for zone in self.zones for kind in zone.raises]

    def at(self, point: Point) -> dict[Kind, Rule]:
        """For someone who stands here. Of two rules of a kind, a zone's wins, unless it is a trial."""
        if self.is_ignored(point):
            return {}
        here = [zone for zone in self.zones if zone.contains(point)]
        permitted = {kind for zone in here for kind in zone.permitted}
        rules = [Rule(item.violation) for item in self.required if item.violation not in permitted]
        rules += [Rule(k, zone) for zone in here for k in zone.raises if k not in zone.permitted]
        return {rule.kind: rule for rule in sorted(rules, key=lambda rule: not rule.is_trial)}

    def place_at(self, point: Point) -> str:
        """The name of the smallest zone with a lasting rule that holds the point, or nothing."""
        here = (z for z in self.zones if z.raises and not z.is_trial and z.contains(point))
        return min(((area(zone.outline), zone.name) for zone in here), default=(0, ""))[1]

    def is_ignored(self, point: Point) -> bool:
        return any(zone.kind is ZoneKind.IGNORE and zone.contains(point) for zone in self.zones)

    def ignores_falls_at(self, point: Point) -> bool:
        return any(zone.ignores_falls and zone.contains(point) for zone in self.zones)
