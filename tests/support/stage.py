"""Plays made-up people through a real scene, with no network."""

from dataclasses import dataclass
from itertools import accumulate, cycle, takewhile

import numpy as np

from detector.frames import Frame
from detector.rules import Rules
from detector.scene import Scene
from detector.tracking import Track
from detector.vocabulary import Item, Verdict
from tests.support.bodies import track_bodies
from tests.support.footage import grey

UNEVEN = "uneven"
WIDTH, HEIGHT = 1920, 1080
BLUE, ORANGE = (40, 60, 150), (230, 130, 30)


@dataclass
class Actor:
    body: Track
    helmet: Verdict = Verdict.UNKNOWN
    clothes: tuple[int, int, int] = BLUE


class Stage:
    def __init__(self, rate=5, resumed=(), looks_at_every_frame=False):
        self.looks_at_every_frame = looks_at_every_frame
        self.scene, self.rate = Scene(Rules((Item.HELMET,)), resumed), rate
        self.picture = grey(0, WIDTH, HEIGHT)

    def times(self, start_s, end_s):
        if self.rate == UNEVEN:
            times = accumulate(cycle((0.04, 0.2, 0.07, 0.13, 0.25)), initial=start_s)
            return takewhile(lambda time_s: time_s < end_s, times)
        return [start_s + n / self.rate for n in range(round((end_s - start_s) * self.rate))]

    def play(self, cast_at, end_s, start_s=0, light_at=lambda time_s: 1):
        """`cast_at` gives the actors at a time, with None for one who is out of sight."""
        findings = []
        for time_s in self.times(start_s, end_s):
            actors = [a for a in cast_at(time_s) if a and a.body.xyxy[1] < HEIGHT]
            findings += self.step(actors, Frame(self.paint(actors, light_at(time_s)), time_s))
        return findings

    def paint(self, actors, light):
        self.picture.fill(round(120 * light))
        for actor in actors:
            x1, y1, x2, y2 = actor.body.xyxy.clip(0).astype(int)
            self.picture[y1:y2, x1:x2] = np.multiply(actor.clothes, light)
            actor.body.joints[actor.body.joints[:, 1] > HEIGHT, 2] = 0
        return self.picture

    def step(self, actors, frame):
        scene, bodies = self.scene, [actor.body for actor in actors]
        findings = scene.begin(frame)
        track_bodies(scene.tracker, frame.time_s, bodies, bodies)
        findings += scene.settle(frame)
        due = (
            scene.cases.values()
            if self.looks_at_every_frame
            else (c for _, c in scene.due_a_look())
        )
        due = [case for case in due if case.track.seen_s == frame.time_s]
        for case in due:
            case.track.reconsider(0.95, frame.time_s)
        findings += scene.watch_for_falls()
        for case in due:
            actor = min(actors, key=lambda a: abs(a.body.xyxy - case.track.xyxy).sum())
            scene.look_at(case, frame)
            findings += scene.record(case, dict.fromkeys(Item, actor.helmet))
        return findings
