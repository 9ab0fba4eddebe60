"""The scores of several weights side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from dashboard.weights.models import WeightSet
from dashboard.wording import translated
from detector.vocabulary import CLASSES, Item

NOTABLE = 0.5  # points


@dataclass(frozen=True)
class Figure:
    text: str
    merit: float  # more is better


@dataclass(frozen=True)
class Cell:
    text: str
    change: str  # against the first column: better, worse or nothing


def figures(scores: dict[str, Any]) -> Iterator[tuple[tuple[str, str], Figure]]:
    """Each under its group and its name."""
    group = _("Reviewed incidents that would be raised again")
    for review, name, sign in (("false", _("False"), -1), ("confirmed", _("Confirmed"), 1)):
        raised, count = scores.get("reviews", {}).get(review, (0, 0))
        if count:
            yield (group, name), Figure(f"{raised} / {count}", sign * 100 * raised / count)
    for item in Item:
        if (check := scores.get("verdicts", {}).get(item)) and check["due"]:
            for rate, name in (("precision", _("Right when it accuses")), ("recall", _("Found"))):
                percent = 100 * check[rate]
                yield (translated(item.violation.label), name), Figure(f"{percent:.0f}%", percent)
    for label in ("gear", *CLASSES):
        if (ap := scores.get("ap50", {}).get(label)) is not None:
            own = {"gear": _("All gear"), "person": _("Person")}.get(label)
            name = own or translated(label.replace("_", " ").capitalize())
            yield (_("Boxes (AP50)"), name), Figure(f"{ap:.1f}", ap)
    if (pck := scores.get("pck")) is not None:
        yield (_("Joints"), _("Found")), Figure(f"{pck:.1f}%", pck)


def cell(figure: Figure | None, first: Figure | None) -> Cell:
    gain = figure.merit - first.merit if figure and first else 0
    change = "" if abs(gain) < NOTABLE else "better" if gain > 0 else "worse"
    return Cell(figure.text if figure else "", change)


def table(columns: Sequence[WeightSet]) -> dict[str, list[tuple[str, list[Cell]]]]:
    """Rows by group. Scores that wait to be renewed are left out, since they would not compare."""
    scored = [dict(figures(weights.scores if weights.basis_id else {})) for weights in columns]
    groups: dict[str, list[tuple[str, list[Cell]]]] = {}
    for key in dict.fromkeys(key for each in scored for key in each):
        cells = [cell(each.get(key), scored[0].get(key)) for each in scored]
        groups.setdefault(key[0], []).append((key[1], cells))
    return groups
