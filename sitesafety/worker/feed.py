"""One camera inside the inference process: its frames, its scene, and what it has to tell."""

import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from math import inf
from uuid import UUID

from dashboard.cameras.types import TILE_SIZES, Still, Survey
from dashboard.incidents.types import FindingRecord, Ongoing, Sighted
from dashboard.reports.types import Timesheet
from detector import drawing
from detector.frames import Frame
from detector.pipeline import Pipeline, Report
from detector.scene import Scene
from detector.types import Finding
from detector.video.slot import Slot
from sitesafety.worker.messages import Analysed, Assignment, ClipOrder, TilePicture
from sitesafety.worker.records import (
    SNAPSHOT_PX,
    of_camera,
    record_of,
    resumed,
    sighted,
    snapshot,
    wall_time,
)
from sitesafety.worker.reel import Reel
from sitesafety.worker.surveyor import Surveyor
from sitesafety.worker.timekeeper import Timekeeper

TILE_EVERY_S, SMALL_TILE_EVERY_S = 0.15, 0.45
RULES_EVERY_S = 0.5
STILL_AGAIN_S = 5  # in case that the first was lost
ADOPTING_FOR_S = 30
PAUSE_AFTER_S, LATE_AFTER_S = 5, 3

type Message = FindingRecord | ClipOrder | TilePicture | Still | Survey | Timesheet


class Feed:
    def __init__(self, slot_name: str, assignment: Assignment, pipeline: Pipeline) -> None:
        self.slot, self.pipeline = Slot(slot_name), pipeline
        self.lease, self.plan = assignment.lease, assignment.plan
        self.scene, self.began_s = Scene(self.lease.rules), time.monotonic()
        self.known: set[UUID] = set()  # the findings of the first moments
        self.adopt(assignment.ongoing)
        self.surveyor, self.reel = Surveyor(self.lease), Reel(slot_name)
        self.latest: Report | None = None
        self.tile_s = self.still_s = self.ruled_s = -inf
        self.taken_s, self.timely = time.monotonic(), 0

    @property
    def is_new(self) -> bool:
        return time.monotonic() - self.began_s < ADOPTING_FOR_S

    def adopt(self, ongoing: Iterable[Ongoing]) -> None:
        """The last incidents of whoever had the camera before may be stored only after it was taken."""
        for incident in ongoing if self.is_new else ():
            if incident.id not in self.known:
                self.known.add(incident.id)
                self.scene.resumed.append(resumed(incident))

    def update(self, assignment: Assignment) -> list[Message]:
        self.adopt(assignment.ongoing)
        before, self.lease, self.plan = self.lease, assignment.lease, assignment.plan
        if (before.survey.aim_number, before.pans) != (
            self.lease.survey.aim_number,
            self.lease.pans,
        ):
            self.surveyor = Surveyor(self.lease)
        if before.still_wanted != self.lease.still_wanted:
            self.still_s = -inf
        return self.follow_rules()

    def follow_rules(self) -> list[Message]:
        rules, self.ruled_s = self.plan.apply(self.lease.rules, datetime.now(UTC)), time.monotonic()
        return self.records(self.scene.change_rules(rules))

    def prepare(self, frame: Frame) -> Iterator[Message]:
        """Before a frame is analysed. No network sees what is under a mask."""
        if self.has_gone_silent():  # as when this process was paused
            yield from self.pause()
        if time.monotonic() - self.ruled_s >= RULES_EVERY_S:
            yield from self.follow_rules()
        self.surveyor.check(frame, self.scene)
        frame.mask(self.scene.rules.masks)

    def take(self, report: Report, timekeeper: Timekeeper) -> Iterator[Message]:
        report.misaimed, time_s = self.surveyor.is_misaimed, report.frame.time_s
        yield from self.records(report.findings, report)
        if self.latest and not self.surveyor.checkup.fault:
            timekeeper.count(self.lease, self.scene, time_s - self.latest.frame.time_s)
        self.latest, self.taken_s = report, time.monotonic()
        self.timely += self.taken_s - time_s < LATE_AFTER_S
        self.reel.keep(overlay := report.overlay(report.people))
        tile_px = self.lease.watched_px
        every_s = TILE_EVERY_S if tile_px > TILE_SIZES[0] else SMALL_TILE_EVERY_S
        if tile_px and time_s - self.tile_s >= every_s:
            self.tile_s, jpeg = time_s, drawing.jpeg(overlay.on(report.frame.fitted(tile_px)))
            yield TilePicture(self.lease.camera_id, jpeg, time_s)
        wanted = self.lease.still_wanted if time_s - self.still_s >= STILL_AGAIN_S else None
        yield from self.surveyor.learn(report, tell_now=wanted is not None)
        if wanted is not None:
            self.still_s, (height, width) = time_s, report.frame.shape
            jpeg = drawing.jpeg(report.shown((), SNAPSHOT_PX))
            yield Still(self.lease.camera_id, wanted, jpeg, width, height)

    def analysed(self) -> Analysed:
        return Analysed(self.scene.time_s, self.timely, self.surveyor.checkup.fault)

    def has_gone_silent(self) -> bool:
        return time.monotonic() - self.taken_s > PAUSE_AFTER_S

    def pause(self) -> list[Message]:
        """Open findings are not ended: their people may still be there when the pictures return."""
        return self.records(self.scene.pause())

    def sightings(self) -> dict[UUID, Sighted]:
        return {finding.id: sighted(finding.trace) for finding in self.scene.open_findings()}

    def records(self, findings: list[Finding], report: Report | None = None) -> list[Message]:
        return [self.record(finding, report) for finding in findings]

    def record(self, finding: Finding, report: Report | None) -> FindingRecord:
        recent = [each for each in (report, self.latest) if each]
        shown = Report.showing(finding, *recent) if recent else None
        jpeg = snapshot(shown, finding) if finding.is_new and shown else b""
        if self.is_new:
            self.known.add(finding.id)
        if finding.is_new:
            self.reel.want(finding)
        about = of_camera(finding, self.lease)
        return record_of(finding, self.pipeline, shown, jpeg, wall_time, about)
