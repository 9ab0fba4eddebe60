"""All that a training needs to go on after it was stopped."""

import os
import pickle
from dataclasses import dataclass, field
from pathlib import Path

import torch

from detector.errors import Unusable
from detector.training.loop import Trainer


@dataclass
class History:
    done: float = 0  # the share of the schedule
    seconds: float = 0
    losses: list[list[float]] = field(default_factory=list)  # each a step and the parts of its loss


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    about: dict[str, object]  # the settings and the data, which must not change on the way

    def save(self, trainer: Trainer, history: History) -> None:
        state = [each.state_dict() for each in trainer.stateful()]
        stored = {
            "about": self.about,
            "state": state,
            "steps": trainer.steps,
            "history": vars(history),
        }
        with (draft := self.path.with_suffix(".part")).open("wb") as file:
            torch.save(stored, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)

    def restore(self, trainer: Trainer) -> History:
        if not self.path.exists():
            return History()
        try:
            stored = torch.load(self.path, "cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            raise Unusable(f"{self.path} is damaged. Delete it to start again.") from None
        if changed := [key for key in self.about if stored["about"].get(key) != self.about[key]]:
            raise Unusable(
                f"{self.path} is from a training that differs in {', '.join(changed)}. "
                "Repeat that command to finish it, or delete the file, or choose another --out."
            )
        for each, state in zip(trainer.stateful(), stored["state"], strict=True):
            each.load_state_dict(state)
        trainer.steps = stored["steps"]
        return History(**stored["history"])
