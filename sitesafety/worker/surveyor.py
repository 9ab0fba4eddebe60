"""What a camera's frames say about the camera: its health, its aim, and how large people appear."""

from collections.abc import Iterator
from dataclasses import replace

from dashboard.cameras.types import Lease, Survey
from detector.frames import Frame
from detector.health.aim import Aim
from detector.health.checkup import Checkup
from detector.perspective import Perspective
from detector.pipeline import Report
from detector.scene import Scene

FIRST_REPORT_S, REPORT_EVERY_S = 15, 120


class Surveyor:
    def __init__(self, lease: Lease) -> None:
        self.survey = lease.survey
        self.aim = None if lease.pans else Aim(self.survey.scene)
        self.checkup, self.perspective = Checkup(self.aim), Perspective(self.survey.heights)
        self.due_s: float | None = None

    @property
    def is_misaimed(self) -> bool:
        return bool(self.aim and self.aim.has_moved)

    def check(self, frame: Frame, scene: Scene) -> None:
        """Needs the frame without its masks, whose edges would hide a blurred or moved picture."""
        self.checkup.take(frame, (track.xyxy for track in scene.tracker.tracks), scene.rules.masks)

    def learn(self, report: Report, *, tell_now: bool) -> Iterator[Survey]:
        time_s = report.frame.time_s
        if self.checkup.looked_s == time_s and not self.is_misaimed:
            self.perspective.learn(report.people, report.frame.shape[0])
        self.due_s = self.due_s or time_s + FIRST_REPORT_S
        if time_s >= self.due_s:
            self.due_s, tell_now = time_s + REPORT_EVERY_S, True
        if tell_now:
            yield replace(
                self.survey,
                scene=self.aim.stored() if self.aim else b"",
                heights=tuple(self.perspective.heights.tolist()),
                profile=tuple(self.perspective.profile()),
            )
