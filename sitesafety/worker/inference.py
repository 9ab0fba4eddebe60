"""The inference process: analyses the newest frame of all of a worker's cameras together."""

import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

import cv2

from detector import drawing, privacy
from detector.errors import Unusable
from detector.pipeline import Pipeline
from detector.runtimes import open_runtime
from detector.vocabulary import Device
from detector.weights import models_in
from sitesafety.worker.feed import Feed, Message
from sitesafety.worker.messages import Assignments, Conceal, Concealed, Progress, Refused
from sitesafety.worker.timekeeper import Timekeeper

IDLE_S = 0.02
PROGRESS_EVERY_S = 0.5


class Inference:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.timekeeper = pipeline, Timekeeper()
        self.feeds: dict[str, Feed] = {}

    def assign(self, assignments: Assignments) -> Iterator[Message]:
        for slot_name in self.feeds.keys() - assignments.keys():
            feed = self.feeds.pop(slot_name)
            yield from feed.pause()
            yield from self.timekeeper.hand_in(now=True)
            feed.slot.close()
        for slot_name, assignment in assignments.items():
            if slot_name in self.feeds:
                yield from self.feeds[slot_name].update(assignment)
            else:
                with suppress(FileNotFoundError):  # the camera has been given up already
                    self.feeds[slot_name] = Feed(slot_name, assignment, self.pipeline)

    def step(self) -> Iterator[Message]:
        fresh = {}
        for feed in self.feeds.values():
            yield from feed.reel.due(time.monotonic())
            if frame := feed.slot.read():
                yield from feed.prepare(frame)
                fresh[feed] = feed.scene, frame
            elif feed.has_gone_silent():
                yield from feed.pause()
        for feed, report in zip(fresh, self.pipeline.step(list(fresh.values())), strict=True):
            yield from feed.take(report, self.timekeeper)
        yield from self.timekeeper.hand_in()

    def conceal(self, wanted: Conceal) -> Concealed:
        privacy.mask(wanted.picture, wanted.rules.masks)
        report = self.pipeline.inspect(wanted.picture, wanted.rules)
        return Concealed(wanted.id, drawing.jpeg(report.shown(())))

    def progress(self) -> Progress:
        return Progress(
            self.pipeline.runtime.description,
            self.pipeline.calibration.low_confidence,
            {name: feed.analysed() for name, feed in self.feeds.items() if feed.latest},
            {id_: last for feed in self.feeds.values() for id_, last in feed.sightings().items()},
        )


def main(pipe: Connection, device: Device, weights: str | None) -> None:
    """Runs until it is sent None."""
    cv2.setNumThreads(1)  # the networks have the cores
    try:
        inference = Inference(Pipeline(open_runtime(device, models_in(weights))))
    except Unusable as error:
        pipe.send(Refused(str(error)))
        return
    progress_due_s = step_due_s = 0.0
    while True:
        while pipe.poll(max(0, step_due_s - time.monotonic())):
            if isinstance(order := pipe.recv(), Conceal):
                pipe.send(inference.conceal(order))
                continue
            for message in inference.assign(order or {}):
                pipe.send(message)
            if order is None:
                return
        step_due_s = time.monotonic() + IDLE_S
        for message in inference.step():
            pipe.send(message)
        if time.monotonic() >= progress_due_s:
            pipe.send(inference.progress())
            progress_due_s = time.monotonic() + PROGRESS_EVERY_S
