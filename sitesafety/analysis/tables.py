"""The scores of `evaluate` and `calibrate` in words."""

from collections.abc import Iterable, Sequence
from typing import Any

from sitesafety.analysis.records import Record


def table(heading: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    cells = [["-" if cell is None else str(cell) for cell in row] for row in (heading, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, rest, widths, strict=True)]).rstrip()
        for name, *rest in cells
    )


def percent(share: float | None) -> str | None:
    return None if share is None else f"{100 * share:.1f}"


def verdicts(scores: Record) -> str:
    rows = (
        (
            item,
            c["due"],
            percent(c["precision"]),
            percent(c["recall"]),
            f"{c['missing']:.2f}",
            "low" if c["low_confidence"] else "",
        )
        for item, c in scores["verdicts"].items()
    )
    return table(("Missing", "people", "precision", "recall", "threshold", "confidence"), rows)


def images(scores: Record) -> str:
    boxes = ((label, ap, scores["paper_ap50"].get(label)) for label, ap in scores["ap50"].items())
    parts = [table(("AP50", "ours", "paper"), boxes), verdicts(scores)]
    if sizes := scores.get("by_size"):
        heading = ["Precision / recall", *(f"{length} px" for length in next(iter(sizes.values())))]
        rows = (
            [
                item,
                *(
                    f"{percent(m['precision'])} / {percent(m['recall'])}"
                    for m in by_length.values()
                ),
            ]
            for item, by_length in sizes.items()
        )
        parts.append(table(heading, rows))
    return "\n\n".join(parts)


def clips(scores: Record) -> str:
    shares = ("accuracy", "sensitivity", "specificity")
    rows = (
        (
            name,
            len(row["wrong"]),
            *(percent(row[share]) for share in shares),
            row["median_delay_s"],
            row["worst_delay_s"],
        )
        for name, row in scores["falls"].items()
    )
    wrong = ", ".join(scores["falls"]["ours"]["wrong"]) or "none"
    return table(("Falls", "wrong", *shares, "delay s", "worst s"), rows) + f"\n\nWrong: {wrong}"
