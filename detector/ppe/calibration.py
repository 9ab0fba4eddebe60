"""The thresholds that turn evidence into verdicts. They belong to one set of weights, and lie beside it."""

import json
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass
from typing import Any, Self

from detector.errors import Unusable
from detector.types import Evidence
from detector.vocabulary import Item, Kind, Verdict
from detector.weights import Models

FILE = "calibration.json"
# A check whose `missing` is right less often than this is low-confidence.
WANTED_PRECISION = {Item.HELMET: 0.95, Item.GLOVES: 0.85, Item.BELT: 0.95, Item.WORK_CLOTHES: 0.90}
MIN_ACCUSED = 30  # and so is one whose precision rests on fewer verdicts


@dataclass(frozen=True)
class Check:
    worn: float = 0.5
    missing: float = 0.5
    precision: float = 0  # of `missing`, cross-validated
    recall: float = 0
    due: int = 0  # the people without the item on whom those were measured
    accused: int = 0

    def verdict(self, evidence: Evidence) -> Verdict:
        if evidence.missing >= self.missing:
            return Verdict.MISSING
        return Verdict.WORN if evidence.worn >= self.worn else Verdict.UNKNOWN


@dataclass(frozen=True)
class Calibration:
    checks: dict[Item, Check]

    @property
    def low_confidence(self) -> tuple[Item, ...]:
        return tuple(
            item
            for item, check in self.checks.items()
            if check.precision < WANTED_PRECISION[item] or check.accused < MIN_ACCUSED
        )

    def doubts(self, kind: Kind) -> bool:
        return any(item.violation is kind for item in self.low_confidence)

    def verdicts(self, evidence: dict[Item, Evidence]) -> dict[Item, Verdict]:
        return {item: check.verdict(evidence[item]) for item, check in self.checks.items()}

    def as_plain(self) -> dict[str, Any]:
        return {item: asdict(check) for item, check in self.checks.items()}

    @classmethod
    def of_plain(cls, checks: dict[str, Any]) -> Self:
        made = cls({item: Check(**checks[item]) for item in Item})
        if not all(0 <= value <= 1 for c in made.checks.values() for value in astuple(c)[:4]):
            raise ValueError("a threshold must lie from 0 to 1")
        return made

    def save(self, models: Models) -> None:
        stored = {"weights": models.digest, "checks": self.as_plain()}
        draft = models.folder / f"{FILE}.part"
        draft.write_text(json.dumps(stored, indent=2) + "\n")
        draft.replace(models.folder / FILE)

    @classmethod
    def load(cls, models: Models) -> Self:
        digest, path = models.digest, models.folder / FILE
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            stored = json.loads(path.read_bytes())
            if stored["weights"] == digest:
                return cls.of_plain(stored["checks"])
        raise Unusable(
            f"{path} is missing, damaged or for other weights. Run `sitesafety calibrate` on these."
        )


UNCALIBRATED = Calibration(dict.fromkeys(Item, Check()))
