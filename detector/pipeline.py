"""One step of analysis for any number of scenes, with each network run once for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from detector import privacy
from detector.case import Case
from detector.finder import Finder
from detector.overlay import Overlay
from detector.pose import estimator
from detector.ppe import evidence
from detector.ppe.calibration import Calibration
from detector.rules import Rules
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.tracking import DOUBTED, Track
from detector.types import Detections, Finding, Floats, Frame, Person, Picture, Subject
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
    detections: Detections | None = None  # None between two runs of the detector
    people: list[Person] = field(default_factory=list)
    faces: list[Floats] = field(default_factory=list)
    misaimed: bool = False  # the camera has been moved

    @staticmethod
    def showing(finding: Finding, *recent: "Report") -> "Report":
        """Of reports, newest first. A fall that is decided because the person is gone shows in an older."""
        with_them = (r for r in recent if any(p.track_id == finding.track_id for p in r.people))
        return next(with_them, recent[-1])

    def overlay(self, people: Sequence[Person]) -> Overlay:
        rules, side = self.scene.rules, max(self.frame.picture.shape[:2])
        faces = self.faces if rules.blur_faces else ()
        return Overlay(self.frame.time_s, side, faces, rules.masks, self.misaimed, people)

    def shown(self, people: Sequence[Person], longest: int | None = None) -> Picture:
        return self.overlay(people).on(self.frame.picture, longest)


def subject(picture: Picture, track: Track) -> Subject:
    return Subject(picture, track.xyxy, track.lean, track.length)


def faces_in(scene: Scene, time_s: float) -> list[Floats]:
    return privacy.faces(scene.tracker.tracks, scene.detections, scene.detected_s, time_s)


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

    def step(self, frames: Sequence[tuple[Scene, Frame]]) -> list[Report]:
        """Takes at most one frame per scene, each later than the scene's last."""
        reports = [Report(scene, frame, scene.begin(frame)) for scene, frame in frames]
        self.find_people([report for report in reports if report.scene.is_due_a_detection()])
        self.follow_joints(reports)
        for report in reports:
            report.findings += report.scene.settle(report.frame)
        due = [(report, case) for report in reports for case in report.scene.due_a_look()]
        self.reconsider(due)
        for report in reports:
            report.findings += report.scene.watch_for_falls()
        self.judge_gear(due)
        for report in reports:
            report.people = [case.person() for case in report.scene.visible()]
            report.faces = faces_in(report.scene, report.frame.time_s)
        return reports

    def inspect(self, picture: Picture, rules: Rules = ALL_GEAR) -> Report:
        """A still picture."""
        return self.step([(Scene(rules), Frame(picture, 0))])[0]

    def find_people(self, reports: list[Report]) -> None:
        results = self.finder.find([(report.scene, report.frame) for report in reports])
        for report, detections in zip(reports, results, strict=True):
            report.detections = report.scene.detections = detections
            report.scene.detected_s = report.frame.time_s

    def follow_joints(self, reports: list[Report]) -> None:
        wanted = [
            (report.frame, track) for report in reports for track in report.scene.tracker.tracks
        ]
        estimates = estimator.estimate(
            self.runtime.pose, [subject(f.picture, track) for f, track in wanted]
        )
        for (frame, track), joints in zip(wanted, estimates, strict=True):
            track.follow(joints, frame.time_s)

    def reconsider(self, due: list[tuple[Report, Case]]) -> None:
        """A track can slide onto a chair, on which the pose network will still draw a skeleton."""
        older = [
            (report.frame, case.track)
            for report, case in due
            if case.track.believed_s < report.frame.time_s
        ]
        beliefs = personhood(
            self.runtime.verifier, [subject(frame.picture, track) for frame, track in older]
        )
        for (frame, track), belief in zip(older, beliefs, strict=True):
            track.reconsider(belief, frame.time_s)

    def judge_gear(self, due: list[tuple[Report, Case]]) -> None:
        looks = []
        for report, case in due:
            track, picture = case.track, report.frame.picture
            report.scene.look_at(case, report.frame)
            # Someone who is down is not accused of having lost their helmet.
            answerable = track.belief >= DOUBTED and not track.down
            items = report.scene.gear_to_judge(case) if answerable else []
            neighbours = [other.track for other in report.scene.visible() if other is not case]
            looks.append(evidence.Look(picture, track, neighbours, items))
        results = evidence.gather(self.runtime, looks, self.min_score or 0)
        for (report, case), result in zip(due, results, strict=True):
            case.evidence = result
            report.findings += report.scene.record(case, self.calibration.verdicts(result))

    def between_steps(self, scene: Scene, frame: Frame) -> Report:
        """The scene's people with their joints in a later picture. No decision is touched."""
        cases = scene.visible()
        estimates = estimator.estimate(
            self.runtime.pose, [subject(frame.picture, c.track) for c in cases]
        )
        people = [
            replace(c.person(), joints=joints) for c, joints in zip(cases, estimates, strict=True)
        ]
        return Report(scene, frame, [], None, people, faces_in(scene, frame.time_s))
