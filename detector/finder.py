"""Finds the people in frames: by the detector, with the verifier's word on each newcomer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from detector import detection
from detector.frames import Frame
from detector.geometry import iou, share_inside
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.search import View
from detector.subjects import Subject
from detector.tracking import MIN_SCORE_TO_CONTINUE, Sighting, boxes_of
from detector.types import Detections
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

    def find(self, looks: Sequence[tuple[Scene, Frame, View]]) -> dict[Scene, Detections]:
        """Updates the scenes' tracks, and returns what the detector saw in each whole frame."""
        network, wholes = self.runtime.detector, {}
        inputs = [view.crop(frame, network.size) for _, frame, view in looks]
        seen: dict[tuple[Scene, Frame], list[Sighting]] = defaultdict(list)
        for (scene, frame, view), crop, output in zip(
            looks, inputs, network([crop.picture for crop in inputs]), strict=True
        ):
            view.looked_s = frame.time_s
            found = detection.within(detection.decode(output, crop, self.min_score), frame.shape)
            if view is scene.search.whole:
                wholes[scene], people = found, found.of("person")
            else:
                people = view.own(found.of("person"), frame.shape)
            seen[scene, frame] += self.sightings(people, view.lean)
        groups = []
        for (scene, frame), sightings in seen.items():
            newcomers = scene.tracker.update(merged(sightings), frame.time_s)
            if scene not in wholes:  # whose boxes would have shown these to be parts of someone
                known = boxes_of([track for track in scene.tracker.tracks if track.is_in_view])
                newcomers = [
                    s for s in newcomers if not (share_inside(s.xyxy[None], known) > 0.9).any()
                ]
            groups.append((scene, frame, newcomers))
        self.admit(groups)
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
        subjects = [Subject(frame, seen.xyxy, seen.lean) for _, frame, seen in newcomers]
        for (scene, frame, seen), belief in zip(
            newcomers, personhood(self.runtime.verifier, subjects), strict=True
        ):
            scene.tracker.start(seen, belief, frame.time_s)
