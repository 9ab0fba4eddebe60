"""One step of analysis for any number of scenes, with each network run once for all of them."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from detector import privacy
from detector.case import Case
from detector.finder import Finder
from detector.frames import Frame
from detector.overlay import Overlay
from detector.pose import estimator
from detector.pose.likeness import Likeness
from detector.ppe import evidence
from detector.ppe.calibration import Calibration
from detector.rules import Rules
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.search import URGENT, View
from detector.subjects import Subject
from detector.tracking import DOUBTED, Track
from detector.types import Detections, Finding, Floats, Person, Picture
from detector.verification import personhood
from detector.vocabulary import Item

FRAMES_PER_SECOND = 10  # enough to follow a fall
MIN_SCORE = 0.1
ALL_GEAR = Rules(tuple(Item))


@dataclass
class Report:
    scene: Scene
    frame: Frame
    findings: list[Finding]
    detections: Detections | None = None  # None unless the whole frame was looked at
    people: list[Person] = field(default_factory=list)
    faces: list[Floats] = field(default_factory=list)
    misaimed: bool = False  # the camera has been moved

    @staticmethod
    def showing(finding: Finding, *recent: "Report") -> "Report":
        """Of reports, newest first. A fall that is decided because the person is gone shows in an older."""
        with_them = (r for r in recent if any(p.track_id == finding.track_id for p in r.people))
        return next(with_them, recent[-1])

    def overlay(self, people: Sequence[Person]) -> Overlay:
        rules, side = self.scene.rules, max(self.frame.shape)
        faces = self.faces if rules.blur_faces else ()
        return Overlay(self.frame.time_s, side, faces, rules.masks, self.misaimed, people)

    def shown(self, people: Sequence[Person], longest: int | None = None) -> Picture:
        return self.overlay(people).on(self.frame.fitted(longest))


@dataclass(frozen=True)
class Allowance:
    """How much one step may do besides following people. The most overdue goes first, on any camera."""

    views: int
    looks: int
    is_short: bool = False  # then steady walkers may be followed by their looks


UNLIMITED = Allowance(sys.maxsize, sys.maxsize)


def subject(frame: Frame, track: Track) -> Subject:
    return Subject(frame, track.xyxy, track.lean, track.length)


def most_overdue[Job](jobs: Iterable[tuple[float, Job]], count: int) -> list[Job]:
    """Those that are urgent have as many places again, and always one."""
    ranked = sorted(jobs, key=lambda pair: -pair[0])
    urgent = sum(overdue >= URGENT for overdue, _ in ranked)
    return [job for _, job in ranked[: count + min(urgent, max(1, count))]]


class Pipeline:
    def __init__(
        self,
        runtime: Runtime,
        calibration: Calibration | None = None,
        min_score: float | None = None,
    ) -> None:
        """Detections that score under `min_score` are ignored."""
        self.runtime, self.min_score = runtime, min_score
        self.calibration = calibration or Calibration.load(runtime.models)
        thresholds = sha256(repr(self.calibration).encode()).hexdigest()[:6]
        self.version = f"{runtime.models.digest}-{thresholds}"
        self.finder = Finder(runtime, MIN_SCORE if min_score is None else min_score)

    def step(
        self, frames: Sequence[tuple[Scene, Frame]], allowance: Allowance = UNLIMITED
    ) -> list[Report]:
        """Takes at most one frame per scene, each later than the scene's last."""
        reports = [Report(scene, frame, scene.begin(frame)) for scene, frame in frames]
        views = ((overdue, (r, view)) for r in reports for overdue, view in r.scene.due_views())
        return self.analyse(reports, most_overdue(views, allowance.views), allowance)

    def inspect(self, picture: Picture, rules: Rules = ALL_GEAR) -> Report:
        """A still picture, in all of its views at once."""
        scene, frame = Scene(rules), Frame(picture, 0)
        report = Report(scene, frame, scene.begin(frame))
        views = [(report, view) for view in (scene.search.whole, *scene.search.others)]
        return self.analyse([report], views, UNLIMITED)[0]

    def analyse(
        self, reports: list[Report], views: list[tuple[Report, View]], allowance: Allowance
    ) -> list[Report]:
        wholes = self.finder.find([(report.scene, report.frame, view) for report, view in views])
        looks = ((overdue, case) for r in reports for overdue, case in r.scene.due_a_look())
        chosen = set(most_overdue(looks, allowance.looks))
        posed = self.follow_joints(reports, chosen, allowance.is_short)
        for report in reports:
            report.findings += report.scene.settle(report.frame, posed)
        cases = [(report, case) for report in reports for case in report.scene.cases.values()]
        newcomers = [case for _, case in cases if not case.looks and case not in chosen]
        chosen.update(newcomers[: allowance.looks - len(chosen)])
        due = [(r, c) for r, c in cases if c in chosen and (c.track.is_in_view or c.track.down)]
        self.reconsider(due)
        for report in reports:
            report.findings += report.scene.watch_for_falls()
        self.judge_gear(due)
        for report in reports:
            scene, time_s = report.scene, report.frame.time_s
            if scene in wholes:
                report.detections, scene.detected_s = wholes[scene], time_s
                scene.loose_faces = privacy.loose_faces(scene.tracker.tracks, wholes[scene])
            report.people = [case.person() for case in scene.visible()]
            report.faces = scene.faces(time_s)
        return reports

    def follow_joints(
        self, reports: list[Report], looked_at: set[Case], is_short: bool
    ) -> set[Track]:
        due = [(r, track) for r in reports for track in r.scene.due_a_pose(looked_at)]
        wanted = [
            (r, t) for r, t in due if not (is_short and r.scene.recognises(t, r.frame, looked_at))
        ]
        subjects = [replace(subject(r.frame, t), is_steady=r.scene.is_steady(t)) for r, t in wanted]
        estimates = estimator.estimate(self.runtime.pose, subjects)
        for (report, track), joints in zip(wanted, estimates, strict=True):
            track.follow(joints, report.frame.time_s)
            track.likeness = (
                Likeness.of(report.frame, track.xyxy, track.joints) if is_short else None
            )
        return {track for _, track in due}

    def reconsider(self, due: list[tuple[Report, Case]]) -> None:
        """A track can slide onto a chair, on which the pose network will still draw a skeleton."""
        older = [
            (report.frame, case.track)
            for report, case in due
            if case.track.believed_s < report.frame.time_s
        ]
        beliefs = personhood(
            self.runtime.verifier, [subject(frame, track) for frame, track in older]
        )
        for (frame, track), belief in zip(older, beliefs, strict=True):
            track.reconsider(belief, frame.time_s)

    def judge_gear(self, due: list[tuple[Report, Case]]) -> None:
        looks = []
        for report, case in due:
            track = case.track
            report.scene.look_at(case, report.frame)
            # Someone who is down is not accused of having lost their helmet.
            answerable = track.belief >= DOUBTED and not track.down
            items = report.scene.gear_to_judge(case) if answerable else []
            neighbours = [other.track for other in report.scene.visible() if other is not case]
            looks.append(evidence.Look(report.frame, track, neighbours, items))
        results = evidence.gather(self.runtime, looks, self.min_score or 0)
        for (report, case), result in zip(due, results, strict=True):
            case.evidence = result
            report.findings += report.scene.record(case, self.calibration.verdicts(result))

    def between_steps(self, scene: Scene, frame: Frame) -> Report:
        """The scene's people with their joints in a later picture. No decision is touched."""
        cases = scene.visible()
        estimates = estimator.estimate(self.runtime.pose, [subject(frame, c.track) for c in cases])
        people = [
            replace(c.person(), joints=joints) for c, joints in zip(cases, estimates, strict=True)
        ]
        return Report(scene, frame, [], None, people, scene.faces(frame.time_s))
