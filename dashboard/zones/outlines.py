"""A zone's outline as people read and type it: `x,y` in percent for each corner."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from detector.rules import Outline, Point, area, edges

MOST_CORNERS = 40
MIN_AREA = 0.0001
CORNER = re.compile(r"(\d{1,3}(?:\.\d+)?),(\d{1,3}(?:\.\d+)?)")


def as_text(outline: Iterable[Sequence[float]]) -> str:
    return " ".join(f"{100 * x:g},{100 * y:g}" for x, y in outline)


def turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def crosses_itself(outline: Outline) -> bool:
    return any(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(edges(outline), 2)
    )


def parse(text: str) -> Outline:
    matches = [CORNER.fullmatch(word) for word in re.sub(r",\s+", ",", text).split()]
    corners = [(round(float(m[1]) / 100, 4), round(float(m[2]) / 100, 4)) for m in matches if m]
    if len(corners) < len(matches) or any(max(corner) > 1 for corner in corners):
        raise ValidationError(_("Write each corner as x,y from 0 to 100, such as 12.5,40."))
    outline = tuple(corner for corner, _run in groupby(corners))  # a double click sets one twice
    if not 3 <= len(outline) <= MOST_CORNERS:
        raise ValidationError(_("Set from 3 to %(count)d corners."), params={"count": MOST_CORNERS})
    if crosses_itself(outline):
        raise ValidationError(
            _("The outline crosses itself. Set the corners in order around the area.")
        )
    if area(outline) < MIN_AREA:
        raise ValidationError(_("The outline encloses next to nothing."))
    return outline
