"""Draws the scores."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def grouped_bars(axes: Axes, labels: list[str], series: dict[str, list[float]]) -> None:
    width = 0.8 / len(series)
    for index, (name, values) in enumerate(series.items()):
        axes.barh(np.arange(len(labels)) - 0.4 + (index + 0.5) * width, values, width, label=name)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(0, 100), ylim=(len(labels) - 0.5, -0.5))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=len(series), frameon=False)


def plot_images(scores: dict[str, Any], path: Path) -> None:
    figure = Figure((12, 5), layout="constrained")
    boxes, verdicts = figure.subplots(1, 2)
    labels = list(scores["ap50"])
    paper = [scores["paper_ap50"].get(label, 0) for label in labels]
    grouped_bars(
        boxes,
        labels,
        {"these weights": list(scores["ap50"].values()), "the paper, on its own images": paper},
    )
    boxes.set(title="Detector", xlabel="AP50, %")
    for item, check in scores["verdicts"].items():
        if not check["due"]:
            continue
        (line,) = verdicts.plot(*(100 * np.reshape(check["curve"], (-1, 2))).T, label=item)
        verdicts.plot(100 * check["recall"], 100 * check["precision"], "o", color=line.get_color())
    verdicts.set(
        title="Verdict “missing” (dots: cross-validated)",
        xlabel="recall, %",
        ylabel="precision, %",
        xlim=(0, 100),
    )
    verdicts.legend(frameon=False)
    figure.savefig(path)


def plot_clips(scores: dict[str, Any], path: Path) -> None:
    figure = Figure((9, 2 + 0.55 * len(scores["falls"])), layout="constrained")
    axes, measures = figure.subplots(), ("accuracy", "sensitivity", "specificity")
    series = {
        name: [100.0 * (row[name] or 0) for row in scores["falls"].values()] for name in measures
    }
    grouped_bars(axes, list(scores["falls"]), series)
    axes.set(title="Falls, % of clips")
    figure.savefig(path)
