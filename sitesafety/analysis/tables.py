"""The scores of `evaluate`, `calibrate` and `bench` in words."""

from collections.abc import Iterable, Sequence
from typing import Any

from detector.ppe.calibration import MIN_ACCUSED
from sitesafety.analysis.records import Record


def table(heading: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    cells = [["-" if cell is None else str(cell) for cell in row] for row in (heading, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, rest, widths, strict=True)]).rstrip()
        for name, *rest in cells
    )


def mapping(classes: dict[str, tuple[str | None, int]]) -> str:
    rows = ((name, boxes, label or "(left out)") for name, (label, boxes) in classes.items())
    return table(("Its class", "boxes", "is our"), rows)


def percent(share: float | None) -> str | None:
    return None if share is None else f"{100 * share:.1f}"


def rates(check: Record) -> list[str | None]:
    return [percent(check[name]) if check["due"] else None for name in ("precision", "recall")]


def verdicts(title: str, checks: dict[str, Record]) -> str:
    rows = (
        (item, c["due"], *rates(c), f"{c['missing']:.3f}", "low" * c.get("low_confidence", False))
        for item, c in checks.items()
    )
    return f"{title}\n" + table(("Missing", "people", "precision", "recall", "threshold", ""), rows)


def fitted(scores: Record) -> str:
    text = verdicts("With thresholds fitted on these images, cross-validated:", scores["verdicts"])
    note = f"\nlow: not precise enough, or under {MIN_ACCUSED} accused; raises no alarms"
    return text + note * any(check["low_confidence"] for check in scores["verdicts"].values())


def by_size(sizes: dict[str, dict[int, Record]]) -> str:
    heading = ["Precision / recall", *(f"{length} px" for length in next(iter(sizes.values())))]
    rows = (
        [item, *(" / ".join(rate or "-" for rate in rates(check)) for check in checks.values())]
        for item, checks in sizes.items()
    )
    return table(heading, rows)


def images(scores: Record) -> str:
    boxes = ((label, ap, scores["paper_ap50"].get(label)) for label, ap in scores["ap50"].items())
    parts = [table(("AP50", "ours", "Shi et al."), boxes), fitted(scores)]
    if scores["pck"]:
        parts.insert(
            1, f"Joints found within a tenth of the person's size: {scores['pck']['all']}%"
        )
    if in_use := {item: c["in_use"] for item, c in scores["verdicts"].items() if "in_use" in c}:
        parts.append(verdicts("With the thresholds in use:", in_use))
    if sizes := scores.get("by_size"):
        parts.append(by_size(sizes))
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


def capacity(result: Record) -> str:
    rows = ((name, *figures.values()) for name, figures in result["videos"].items())
    heading = ("", "cores each", "for decoding", "cameras", "for one worker")
    return f"{result['runtime']}, {result['cores']} cores\n\n{table(heading, rows)}"
