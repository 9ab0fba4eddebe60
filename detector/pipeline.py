"""One step of analysis for any number of scenes, with each network run once for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from detector import detection
from detector.pose import estimator
from detector.ppe import verdicts
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.tracking import Track
from detector.types import Detections, Finding, Frame, Person, Picture

FRAMES_PER_SECOND = 10  # enough to follow a fall
MIN_SCORE = 0.1


@dataclass
class Report:
    scene: Scene
    frame: Frame
    findings: list[Finding]
    detections: Detections | None = None  # None between two runs of the detector
    people: list[Person] = field(default_factory=list)


def subject(picture: Picture, track: Track) -> estimator.Subject:
    return estimator.Subject(picture, track.xyxy, track.lean)


class Pipeline:
    def __init__(self, runtime: Runtime, min_score: float = MIN_SCORE) -> None:
        self.runtime, self.min_score = runtime, min_score

    def step(self, frames: Sequence[tuple[Scene, Frame]]) -> list[Report]:
        """Takes at most one frame per scene, each later than the scene's last."""
        reports = [Report(scene, frame, scene.begin(frame)) for scene, frame in frames]
        self.find_people([report for report in reports if report.scene.is_due_a_detection()])
        self.follow_joints(reports)
        for report in reports:
            report.findings += report.scene.settle()
        self.judge_gear(reports)
        for report in reports:
            report.people = [case.person() for case in report.scene.visible()]
        return reports

    def find_people(self, reports: list[Report]) -> None:
        pictures = [report.frame.picture for report in reports]
        results = detection.detect(self.runtime.detector, pictures, self.min_score)
        for report, detections in zip(reports, results, strict=True):
            report.detections, report.scene.detected_s = detections, report.frame.time_s
            report.scene.tracker.update(detections.of("person"), report.frame.time_s)

    def follow_joints(self, reports: list[Report]) -> None:
        wanted = [
            (r.frame, track) for r in reports for track in r.scene.tracker.followed(r.frame.time_s)
        ]
        subjects = [subject(frame.picture, track) for frame, track in wanted]
        for (frame, track), joints in zip(
            wanted, estimator.estimate(self.runtime.pose, subjects), strict=True
        ):
            track.follow(joints, frame.time_s)

    def judge_gear(self, reports: list[Report]) -> None:
        wanted, looks = [], []
        for report in reports:
            cases = report.scene.visible()
            everyone = [case.track for case in cases]
            for index, case in enumerate(cases):
                if report.scene.required and case.is_due_a_look(report.frame.time_s):
                    wanted.append((report, case))
                    looks.append(verdicts.Look(report.frame.picture, everyone, index))
        results = verdicts.judge(self.runtime.detector, looks, self.min_score)
        for (report, case), result in zip(wanted, results, strict=True):
            report.findings += case.record(result, report.scene.required, report.frame.time_s)

    def people_between_steps(self, scene: Scene, picture: Picture) -> list[Person]:
        """The scene's people with their joints in a later picture. No decision is touched."""
        cases = scene.visible()
        estimates = estimator.estimate(
            self.runtime.pose, [subject(picture, c.track) for c in cases]
        )
        return [
            replace(c.person(), joints=joints) for c, joints in zip(cases, estimates, strict=True)
        ]
