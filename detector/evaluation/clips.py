"""Scores the decision on falls, and the paper's rule, on labelled clips."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import median
from typing import Any

import numpy as np

from detector.evaluation.labels import Clip
from detector.falls import baseline
from detector.falls.decision import FallWatch
from detector.falls.descent import Rule
from detector.falls.posture import Posture
from detector.frames import Frame
from detector.pipeline import Pipeline
from detector.pose import skeleton
from detector.rules import Rules
from detector.scene import Scene
from detector.vocabulary import Joint, Kind

BASELINE_THRESHOLDS_PX = np.arange(0.5, 12, 0.25).tolist()
RULES = [
    Rule(*pair) for pair in product((0.4, 0.45, 0.5, 0.55, 0.6), (0.3, 0.36, 0.42, 0.48, 0.54))
]

type Verdicts = list[tuple[Clip, float | None]]  # when each clip's first fall was raised


@dataclass
class Recording:
    """What the pipeline saw in a clip, so that other rules can be tried with no network."""

    clip: Clip
    raised_s: float | None = None
    postures: dict[int, list[tuple[float, Posture | None]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    heads_and_hips: dict[int, list[list[float]]] = field(default_factory=lambda: defaultdict(list))

    def by_rule(self, rule: Rule) -> float | None:
        def first_s(track: list[tuple[float, Posture | None]]) -> float | None:
            watch = FallWatch(rule)
            for time_s, posture in track:
                watch.observe(posture, time_s)
                if watch.has_fallen:
                    return time_s
            watch.decide()
            return track[-1][0] if watch.has_fallen else None

        return earliest(map(first_s, self.postures.values()))

    def by_baseline(self, threshold_px: float) -> float | None:
        return earliest(
            baseline.first_fall_s(np.array(t), threshold_px) for t in self.heads_and_hips.values()
        )


def earliest(times: Iterable[float | None]) -> float | None:
    return min((time_s for time_s in times if time_s is not None), default=None)


def record(pipeline: Pipeline, clip: Clip, frames: Iterable[Frame]) -> Recording:
    recording, scene, findings = Recording(clip), Scene(Rules()), []
    for frame in frames:
        findings += pipeline.step([(scene, frame)])[0].findings
        for track in (t for t in scene.tracker.tracks if t.sought_s == frame.time_s):
            recording.postures[track.id].append((frame.time_s, scene.posture(track)))
            head, hips = (
                skeleton.middle(track.joints, part) for part in ([Joint.HEAD], skeleton.HIPS)
            )
            if head is not None and hips is not None:
                recording.heads_and_hips[track.id].append([frame.time_s, head[1], hips[1]])
    recording.raised_s = earliest(
        f.raised_s for f in findings + scene.finish() if f.kind is Kind.FALL
    )
    return recording


def is_right(clip: Clip, raised_s: float | None) -> bool:
    """An alarm before the fall begins is a false one."""
    if raised_s is None:
        return not clip.has_fall
    return clip.has_fall and raised_s >= (clip.start_s or 0)


def summary(verdicts: Verdicts) -> dict[str, Any]:
    def share_right(of: Verdicts) -> float | None:
        return round(sum(is_right(*verdict) for verdict in of) / len(of), 4) if of else None

    delays = [
        raised_s - clip.landing_s
        for clip, raised_s in verdicts
        if raised_s is not None and clip.landing_s is not None and is_right(clip, raised_s)
    ]
    return {
        "accuracy": share_right(verdicts),
        "sensitivity": share_right([verdict for verdict in verdicts if verdict[0].has_fall]),
        "specificity": share_right([verdict for verdict in verdicts if not verdict[0].has_fall]),
        "median_delay_s": round(median(delays), 2) if delays else None,
        "worst_delay_s": round(max(delays), 2) if delays else None,
        "wrong": [clip.path.name for clip, raised_s in verdicts if not is_right(clip, raised_s)],
    }


def as_raised(recordings: Sequence[Recording]) -> dict[str, Any]:
    return summary([(recording.clip, recording.raised_s) for recording in recordings])


def tried[Setting](
    recordings: Sequence[Recording],
    settings: Sequence[Setting],
    decide: Callable[[Recording, Setting], float | None],
) -> dict[Setting, Verdicts]:
    return {setting: [(r.clip, decide(r, setting)) for r in recordings] for setting in settings}


def best[Setting](trials: dict[Setting, Verdicts], without_subject: str | None = None) -> Setting:
    """Of settings that do equally well, the middle one."""
    right = {
        setting: sum(
            is_right(*verdict) for verdict in verdicts if verdict[0].subject != without_subject
        )
        for setting, verdicts in trials.items()
    }
    equals = [setting for setting, count in right.items() if count == max(right.values())]
    return equals[len(equals) // 2]


def score_clips(recordings: Sequence[Recording]) -> dict[str, Any]:
    by_threshold = tried(recordings, BASELINE_THRESHOLDS_PX, Recording.by_baseline)
    threshold_px = best(by_threshold)
    scores = {"ours": as_raised(recordings)}
    if len(subjects := sorted({recording.clip.subject for recording in recordings})) > 1:
        by_rule = tried(recordings, RULES, Recording.by_rule)
        held_out = [v for s in subjects for v in by_rule[best(by_rule, s)] if v[0].subject == s]
        scores["ours, each subject left out"] = summary(held_out)
    return scores | {
        "the paper's rule": summary(by_threshold[threshold_px]) | {"threshold_px": threshold_px}
    }
