"""Draws the scores."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from detector.evaluation import confusion, joints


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


def plot_training(result: dict[str, Any], path: Path) -> None:
    figure, is_pose = Figure((16, 5), layout="constrained"), result["plan"]["network"] == "pose"
    losses, scores, *curves = figure.subplots(1, 2 if is_pose else 3)
    steps, *parts = np.transpose(result["losses"]["rows"])
    window = np.ones(1 + len(steps) // 15)
    for name, values in zip(result["losses"]["parts"], parts, strict=True):
        smooth = np.convolve(values, window, "same") / np.convolve(steps > 0, window, "same")
        (line,) = losses.plot(steps, smooth, label=name)
        losses.plot(steps, values, color=line.get_color(), alpha=0.2)
    losses.set(title="Loss", xlabel="step", ylim=(0, None))
    losses.legend(frameon=False)
    key = "pck" if is_pose else "ap50"
    series = {when: list(result[when][key].values()) for when in ("before", "after")}
    grouped_bars(scores, list(result["after"][key]), series)
    scores.set(title="Joints found, %" if is_pose else "AP50, %")
    for axes in curves:
        for label, curve in result["after"]["curves"].items():
            axes.plot(np.linspace(0, 100, len(curve)), 100 * np.array(curve), label=label)
        axes.set(
            title="After", xlabel="recall, %", ylabel="precision, %", xlim=(0, 100), ylim=(0, 102)
        )
        axes.legend(frameon=False, loc="lower left")
    figure.savefig(path)


def plot_confusion(scores: dict[str, Any], network: str, path: Path) -> None:
    key, labels = (
        ("joint_confusion", joints.LABELS) if network == "pose" else ("confusion", confusion.LABELS)
    )
    counts, figure = np.array(scores[key]), Figure((9, 8), layout="constrained")
    axes, shares = figure.subplots(), counts / counts.sum(1, keepdims=True).clip(1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts):
        ink = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, counts[row, column], color=ink, ha="center", va="center")
    axes.set_xticks(range(counts.shape[1]), labels, rotation=45, ha="right")
    axes.set_yticks(range(len(counts)), labels[: len(counts)])
    axes.set(xlabel="taken for", ylabel="labelled")
    figure.savefig(path)
