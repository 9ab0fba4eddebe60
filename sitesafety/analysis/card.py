"""What a training made, in words: for the terminal, and as the card beside its weights."""

from detector.ppe.calibration import Calibration
from sitesafety.analysis.records import Record
from sitesafety.analysis.tables import mapping, percent, table

FILE = "CARD.md"
MEASURES = {"detector": ("ap50", "AP50"), "pose": ("pck", "Joints found, %")}
LICENCES = """The shipped weights were trained on public data, of which several sources state no licence or a
non-commercial one. That carries over to whatever starts from them, and to the networks that were only
copied here."""


def comparison(result: Record) -> str:
    key, title = MEASURES[result["plan"]["network"]]
    before, after = result["before"][key], result["after"][key]
    rows = [
        (name, before[name], score, f"{score - before[name]:+.1f}") for name, score in after.items()
    ]
    overall = next((name for name in ("gear", "all", "person") if name in after), None)
    is_worse = overall and after[overall] < before[overall]
    warning = "\nThese weights score worse than the starting ones. Train longer, or on more images."
    return table((title, "before", "after", ""), rows) + warning * bool(is_worse)


def checks(result: Record, calibration: Calibration) -> str:
    rows = (
        (
            item,
            f"{check.missing:.3f}",
            *(percent(rate) if check.due else None for rate in (check.precision, check.recall)),
            "kept" if item in result["kept_checks"] else "fitted",
            "low" * (item in calibration.low_confidence),
        )
        for item, check in calibration.checks.items()
    )
    notes = {
        "kept: too few people lack it on these images, so the figures are the starting weights'": (
            result["kept_checks"]
        ),
        "low: not shown to be precise enough; raises no alarms": calibration.low_confidence,
    }
    heading = "Missing", "threshold", "precision", "recall", "", ""
    return "\n".join([table(heading, rows), *filter(notes.get, notes)])


def summary(result: Record, calibration: Calibration) -> str:
    return f"{comparison(result)}\n\n{checks(result, calibration)}"


def block(text: str) -> str:
    """Indented, so that no name from the data can end it."""
    return "\n".join(f"    {line}" for line in text.splitlines())


def text(result: Record, calibration: Calibration) -> str:
    plan, data, images = result["plan"], result["data"], result["images"]
    optimiser = plan["optimiser"]
    facts = {
        "Network": plan["network"] + f" ({plan['architecture']})" * (plan["network"] == "detector"),
        "Input": f"{plan['size']} px",
        "Started from": f"the weights {start}" if (start := result["started_from"]) else "nothing",
        "Data": f"{data['name']} ({data['format']})",
        "Images": f"{images['train']} trained on, {images['val']} scored on",
        "Steps": f"{result['steps']} of {plan['batch']}, in {result['seconds']} s on {result['device']}",
        "Optimiser": f"{optimiser['name']} at {optimiser['rate']:g}, seed {plan['seed']}",
    }
    parts = [
        "# The weights",
        block("\n".join(f"{name:14}{fact}" for name, fact in facts.items())),
        *([block(mapping(data["classes"]))] if data["classes"] else []),
        "## Scores\n\nOn the images that were not trained on.",
        block(summary(result, calibration)),
        "![Losses and scores](curves.png)\n![Confusion matrix](confusion.png)",
        f"## Licences\n\n{LICENCES}",
    ]
    return "\n\n".join(parts) + "\n"
