"""`train` from end to end: data, steps, scores before and after, thresholds, and the card."""

import json
import shutil
import sys
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from detector.datasets import DataSet, Images, open_data
from detector.errors import Unreadable, Unusable
from detector.evaluation import plots, thresholds
from detector.evaluation.images import score_images
from detector.pipeline import Pipeline
from detector.ppe.calibration import FILE, UNCALIBRATED, Calibration
from detector.runtimes import open_runtime
from detector.training.plan import Plan
from detector.vocabulary import Device
from detector.weights import NETWORKS, Models
from sitesafety.analysis import card, tables
from sitesafety.analysis.progress import counted, progress
from sitesafety.analysis.records import Record
lazy from detector.training.course import Course

LONGEST_PX = 960  # the network sees a third of that, and mosaics seldom zoom in further
LEAST_IMAGES = 2


@dataclass(frozen=True)
class Order:
    plan: Plan
    start: Models
    device: str
    data: Path
    val: Path | None
    told: dict[str, str]  # what class names mean
    out: Path


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def claim(order: Order, stack: ExitStack) -> None:
    out = order.out
    out.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(out / ".training.lock", timeout=0))
    except Timeout:
        raise Unusable(f"Another training is writing to {out}.") from None
    results = *(f"{name}.safetensors" for name in NETWORKS), FILE, card.FILE
    taken = next((name for name in results if (out / name).exists()), None)
    if taken and not (out / f"{order.plan.network}.checkpoint").exists():
        raise Unusable(f"{out} holds {taken} already. Choose another --out.")


def images_of(order: Order, stack: ExitStack) -> tuple[DataSet, Images, Images]:
    data = stack.enter_context(open_data(order.data, order.told, order.out))
    train, val = data.train, data.val
    if order.val:
        try:
            val = stack.enter_context(open_data(order.val, order.told, order.out)).to_score
        except Unreadable as error:
            raise Unusable(f"{order.val}: error: {error}") from None
    elif not val:
        if len(train) < LEAST_IMAGES:
            raise Unreadable("it has too few images to keep some for scoring")
        train, val = train.split()
    say(f"{data.format}: {len(train)} images to train on, {len(val)} to score on")
    if data.classes:
        say(tables.mapping(data.classes))
    return data, replace(train, longest=LONGEST_PX), val


def scored(order: Order, models: Models, val: Images, label: str) -> tuple[Record, Calibration]:
    pipeline = Pipeline(open_runtime(Device(order.device), models), UNCALIBRATED)
    try:
        return score_images(pipeline, counted(val, "images", label))
    except Unreadable as error:
        raise Unusable(f"{order.val or order.data}: error: {error}") from None


def thresholds_to_keep(order: Order) -> Calibration | None:
    try:
        return None if order.plan.from_scratch else Calibration.load(order.start)
    except Unusable:
        return None


def take_steps(course: Course) -> None:
    if done := course.history.done:
        say(f"Going on from the checkpoint, at {done:.0%}")
    try:
        with progress("Training", 100, "%", 100 * done) as advance:
            course.run(lambda share: advance(100 * share))
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here.")
        raise


def train(order: Order) -> None:
    plan, out = order.plan, order.out
    with ExitStack() as stack:
        claim(order, stack)
        data, images, val = images_of(order, stack)
        course = Course(plan, order.start.weights[plan.network], order.device, out)
        course.prepare(counted(images, "images", "Reading"))
        before, _ = scored(order, order.start, val, "Scoring the starting weights")
        take_steps(course)

        # With the other two networks, so that no upgrade can part them from their thresholds.
        for name, weights in order.start.weights.items():
            shutil.copyfile(weights.path, out / f"{name}.safetensors")
        course.save(
            path := out / f"{plan.network}.safetensors", record := {"data": order.data.name}
        )
        after, fitted = scored(order, Models(out), val, "Scoring the new weights")
        earlier = thresholds_to_keep(order)
        calibration = thresholds.refitted(fitted, earlier) if earlier else fitted
        course.save(
            path, record | {"checks": json.dumps(calibration.as_plain())}
        )  # for the models page
        calibration.save(Models(out))

        result = {
            "plan": asdict(plan),
            "started_from": None if plan.from_scratch else order.start.digest,
            "device": order.device,
            "data": {"name": order.data.name, "format": data.format, "classes": data.classes},
            "images": {"train": len(course.held.images), "val": len(val)},
            "steps": course.trainer.steps,
            "seconds": round(course.history.seconds),
            "losses": {"parts": course.trainer.lesson.parts, "rows": course.history.losses},
            "before": before,
            "after": after,
            "kept_checks": [i for i, c in calibration.checks.items() if c is not fitted.checks[i]],
        }
        (out / "scores.json").write_text(json.dumps(result) + "\n")
        plots.plot_training(result, out / "curves.png")
        plots.plot_confusion(after, plan.network, out / "confusion.png")
        (out / card.FILE).write_text(card.text(result, calibration), "utf-8")
        course.checkpoint.path.unlink()
    print(f"{card.summary(result, calibration)}\n\nThe weights and their card are in {out}")
