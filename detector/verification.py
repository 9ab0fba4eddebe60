"""Asks the verifier about boxes."""

from collections.abc import Sequence

import numpy as np

from detector.runtimes import Network
from detector.subjects import Subject
from detector.types import Floats
from detector.vocabulary import QUESTIONS, Answer

CONTEXT = 1.3


def verify(network: Network, subjects: Sequence[Subject]) -> Floats:
    """For each subject and each of QUESTIONS, the probability of each Answer."""
    pictures = [s.frame.around(s.xyxy, network.size, CONTEXT, s.lean).picture for s in subjects]
    odds = np.exp(np.reshape(network(pictures), (-1, len(QUESTIONS), len(Answer))))
    return odds / odds.sum(2, keepdims=True)


def personhood(network: Network, subjects: Sequence[Subject]) -> list[float]:
    return verify(network, subjects)[:, QUESTIONS.index("person"), Answer.YES].tolist()
