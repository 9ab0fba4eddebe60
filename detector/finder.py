"""Finds the people in frames: by the detector, with the verifier's word on each newcomer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from detector import detection
from detector.geometry import iou, share_inside
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.tracking import MIN_SCORE_TO_CONTINUE, Sighting
from detector.types import Detections, Frame, Subject
from detector.verification import personhood

MIN_SCORE_TO_ASK = 0.2
MOST_NEWCOMERS = 48


def merged(sightings: list[Sighting]) -> list[Sighting]:
    """Best first, without those that repeat a better one or show only a part of it."""
    sightings = sorted(sightings, key=lambda sighting: -sighting.score)
    boxes = np.array([sighting.xyxy for sighting in sightings]).reshape(-1, 4)
    repeats = (iou(boxes, boxes) > 0.55) | (share_inside(boxes, boxes) > 0.9)
    kept: list[int] = []
    for row in range(len(sightings)):
        if not repeats[row, kept].any():
            kept.append(row)
    return [sightings[row] for row in kept]


@dataclass(frozen=True)
class Finder:
    runtime: Runtime
    min_score: float

    def find(self, frames: Sequence[tuple[Scene, Frame]]) -> list[Detections]:
        """Updates each scene's tracks, and returns what the detector saw in each whole frame."""
        network = self.runtime.detector
        wholes = detection.detect(network, [frame.picture for _, frame in frames], self.min_score)
        sightings = [self.sightings(detections.of("person"), 0) for detections in wholes]
        looks = [
            (index, view, view.crop(frame.picture, network.size))
            for index, (scene, frame) in enumerate(frames)
            for view in scene.search.take_due(frame.time_s)
        ]
        for (index, view, crop), output in zip(
            looks, network([c.picture for _, _, c in looks]), strict=True
        ):
            picture = frames[index][1].picture
            people = detection.within(
                detection.decode(output, crop, self.min_score).of("person"), picture
            )
            sightings[index] += self.sightings(view.own(people, picture.shape), view.lean)
        self.admit(
            (scene, frame, scene.tracker.update(merged(seen), frame.time_s))
            for (scene, frame), seen in zip(frames, sightings, strict=True)
        )
        return wholes

    def sightings(self, people: Detections, lean: float) -> list[Sighting]:
        people = people.at_least(MIN_SCORE_TO_CONTINUE)
        return [
            Sighting(xyxy, score, lean)
            for xyxy, score in zip(people.xyxy, people.scores.tolist(), strict=True)
        ]

    def admit(self, groups: Iterable[tuple[Scene, Frame, list[Sighting]]]) -> None:
        newcomers = [
            (scene, frame, seen)
            for scene, frame, group in groups
            for seen in group[:MOST_NEWCOMERS]
            if seen.score >= MIN_SCORE_TO_ASK
        ]
        subjects = [Subject(frame.picture, seen.xyxy, seen.lean) for _, frame, seen in newcomers]
        for (scene, frame, seen), belief in zip(
            newcomers, personhood(self.runtime.verifier, subjects), strict=True
        ):
            scene.tracker.start(seen, belief, frame.time_s)
