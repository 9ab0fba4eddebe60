"""Pairs the people whom the pipeline judged with the gear that is labelled on them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from detector.geometry import centres, iou, longer_side, share_inside, sizes
from detector.packs import Labelled
from detector.types import Evidence, Floats, Person
from detector.vocabulary import Item, Verdict

# For sources that label no people: a body's length in lengths of the part, and where on it that lies.
BODY_OVER_PART = {Item.HELMET: 6.0, Item.GLOVES: 9.0, Item.BELT: 2.4, Item.WORK_CLOTHES: 2.6}
SHARE_DOWN = {Item.HELMET: 0.08, Item.GLOVES: 0.5, Item.BELT: 0.4, Item.WORK_CLOTHES: 0.38}
SAME_PERSON_IOU = 0.3


@dataclass(frozen=True)
class Outcome:
    """One person and one item. Someone who was not found has no evidence; a phantom's truth is unknown."""

    image: int
    item: Item
    truth: Verdict
    evidence: Evidence
    length_px: float


def misfit(parts: Floats, bodies: Floats, item: Item) -> Floats:
    """How far each part (rows) is from its place on each body (columns); infinite if it is not on it."""
    places = bodies[:, :2] + sizes(bodies) * (0.5, SHARE_DOWN[item])
    distance = np.linalg.norm(centres(parts)[:, None] - places[None], axis=2) / sizes(bodies).max(1)
    return np.where(share_inside(parts, bodies) >= 0.5, distance, np.inf)


def labelled_people(image: Labelled, item: Item) -> Iterator[tuple[Verdict, Floats, float]]:
    """Each person's truth, the box of the part that shows it, and their length."""
    bodies, groups = image.boxes.of("person").xyxy, defaultdict(list)
    for label, truth in ((item.violation, Verdict.MISSING), (item, Verdict.WORN)):
        parts = image.boxes.of(label).xyxy if label in image.known else np.zeros((0, 4))
        for part, distances in zip(parts, misfit(parts, bodies, item), strict=True):
            if np.isfinite(distances).any():
                groups[int(distances.argmin())].append((truth, part))
            else:
                yield truth, part, BODY_OVER_PART[item] * longer_side(part)
    for body, group in groups.items():
        # One bare hand is a violation. Of two heads in one box, the better placed is its own.
        fits = misfit(np.array([part for _, part in group]), bodies[[body]], item)
        truth, part = group[0 if item is Item.GLOVES else int(fits.argmin())]
        yield truth, part, longer_side(bodies[body])


def outcomes(number: int, image: Labelled, people: Sequence[Person]) -> Iterator[Outcome]:
    boxes = np.array([person.xyxy for person in people]).reshape(-1, 4)
    overlaps = iou(boxes, image.boxes.of("person").xyxy).max(1, initial=0)
    phantoms = set(np.flatnonzero(overlaps < SAME_PERSON_IOU).tolist())
    for item in Item:
        labelled = list(labelled_people(image, item))
        costs = misfit(np.array([part for _, part, _ in labelled]).reshape(-1, 4), boxes, item)
        owners: dict[int, int] = {}
        while np.isfinite(costs).any():
            row, column = divmod(int(costs.argmin()), len(people))
            owners[row], costs[row], costs[:, column] = column, np.inf, np.inf
        for row, (truth, _, length_px) in enumerate(labelled):
            evidence = people[owners[row]].evidence[item] if row in owners else Evidence()
            yield Outcome(number, item, truth, evidence, length_px)
        if {"person", item, item.violation} <= image.known:
            for column in phantoms - set(owners.values()):
                yield Outcome(
                    number,
                    item,
                    Verdict.UNKNOWN,
                    people[column].evidence[item],
                    longer_side(boxes[column]),
                )
