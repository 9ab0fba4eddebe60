"""The inference process: analyses the newest frame of all of a worker's cameras together."""

import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

import cv2

from detector import drawing, masks
from detector.errors import Unusable
from sitesafety.worker.feed import Feed, Message
from sitesafety.worker.governor import Governor
from sitesafety.worker.loading import Loader
from sitesafety.worker.messages import Assignments, Conceal, Concealed, Networks, Progress, Refused
from sitesafety.worker.timekeeper import Timekeeper

STEP_EVERY_S = 0.045  # at most, so that cameras share steps and no frame is missed
PROGRESS_EVERY_S = 0.5


class Inference:
    def __init__(self, networks: Networks) -> None:
        self.loader, self.timekeeper = Loader(networks), Timekeeper()
        self.pipeline = self.loader.pipeline
        self.governor = Governor(self.pipeline.runtime.detector.batch_limit)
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
        fresh, began_s, self.pipeline = {}, time.monotonic(), self.loader.current()
        for feed in self.feeds.values():
            feed.pipeline = self.pipeline
            yield from feed.reel.due(time.monotonic())
            if frame := feed.slot.read():
                yield from feed.prepare(frame)
                fresh[feed] = feed.scene, frame
            elif feed.has_gone_silent():
                yield from feed.pause()
        if fresh:
            reports = self.pipeline.step(list(fresh.values()), self.governor.allowance())
            for feed, report in zip(fresh, reports, strict=True):
                yield from feed.take(report, self.timekeeper)
            self.governor.pace(time.monotonic() - began_s)
        yield from self.timekeeper.hand_in()

    def conceal(self, wanted: Conceal) -> Concealed:
        masks.fill(wanted.picture, wanted.rules.masks)
        report = self.pipeline.inspect(wanted.picture, wanted.rules)
        return Concealed(wanted.id, drawing.jpeg(report.shown(())))

    def progress(self) -> Progress:
        delay_s = max((feed.scene.gear_delay_s for feed in self.feeds.values()), default=0)
        return Progress(
            self.pipeline.runtime.description,
            self.pipeline.runtime.models.digest,
            self.loader.problem,
            self.pipeline.calibration.low_confidence,
            self.governor.is_strained(time.monotonic(), delay_s),
            self.governor.steps,
            {name: feed.analysed() for name, feed in self.feeds.items() if feed.latest},
            {id_: last for feed in self.feeds.values() for id_, last in feed.sightings().items()},
        )


def main(pipe: Connection, networks: Networks) -> None:
    """Runs until it is sent None."""
    cv2.setNumThreads(1)  # the networks have the cores
    try:
        inference = Inference(networks)
    except Unusable as error:
        pipe.send(Refused(str(error)))
        return
    progress_due_s = step_due_s = 0.0
    while True:
        while pipe.poll(max(0, step_due_s - time.monotonic())):
            match order := pipe.recv():
                case Conceal():
                    pipe.send(inference.conceal(order))
                case Networks():
                    inference.loader.want(order)
                case _:
                    for message in inference.assign(order or {}):
                        pipe.send(message)
                    if order is None:
                        return
        step_due_s = time.monotonic() + STEP_EVERY_S
        for message in inference.step():
            pipe.send(message)
        if time.monotonic() >= progress_due_s:
            pipe.send(inference.progress())
            progress_due_s = time.monotonic() + PROGRESS_EVERY_S
