"""The process that analyses uploads, with the processor time that live cameras leave over."""

import os
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache
from math import inf
from multiprocessing.connection import Connection
from uuid import NAMESPACE_URL, UUID, uuid5

import av
import cv2

from dashboard.incidents.types import ClipRecord, FindingRecord
from dashboard.uploads.types import MOST_MINUTES, MOST_VIDEO_PIXELS, Job, Outcome
from detector import drawing
from detector.errors import Unreadable
from detector.pipeline import Pipeline, Report
from detector.rules import Rule
from detector.scene import Scene
from detector.types import Finding, Picture
from detector.video import clips
from detector.video.files import VideoFile
from detector.video.ring import Ring
from sitesafety.analysis import analyser, records
from sitesafety.worker import loading
from sitesafety.worker.messages import Networks
from sitesafety.worker.records import SNAPSHOT_PX, record_of, snapshot
from sitesafety.worker.reel import Reel

NICENESS = 19
TOO_LONG = f"longer than {MOST_MINUTES} minutes"
TOO_LARGE = "its pictures are larger than 4K"
NO_PHOTO = "not an image"

type Message = FindingRecord | ClipRecord | Outcome | int  # the last in percent


def check(seconds: float, size: av.VideoFrame | av.VideoCodecContext) -> None:
    if seconds > 60 * MOST_MINUTES + 1:
        raise Unreadable(TOO_LONG)
    if size.width * size.height > MOST_VIDEO_PIXELS:
        raise Unreadable(TOO_LARGE)


class Recording:
    def __init__(self, job: Job, pipeline: Pipeline) -> None:
        self.job, self.pipeline = job, pipeline
        self.ids: dict[UUID, UUID] = {}

    def lasting_id(self, *parts: object) -> UUID:
        """The same on another attempt."""
        return uuid5(NAMESPACE_URL, repr((self.job.upload_id, self.job.at.timestamp(), *parts)))

    def clock(self, time_s: float) -> datetime:
        return self.job.at + timedelta(seconds=time_s)

    def record(self, finding: Finding, shown: Report | None) -> FindingRecord:
        """With a snapshot if there is a frame to show."""
        job = self.job
        self.ids.setdefault(
            finding.id, self.lasting_id(finding.kind.value, finding.track_id, finding.raised_s)
        )
        about = {
            "camera_id": 0,
            "camera_name": job.name,
            "site_id": job.site_id,
            "origin": "upload",
        }
        about |= {"upload_id": job.upload_id, "worker_id": job.claim, "epoch": 0}
        about |= {"id": self.ids[finding.id], "rule": {"required": job.rules.required}}
        jpeg = snapshot(shown, finding) if shown else b""
        return record_of(finding, self.pipeline, shown, jpeg, self.clock, about)

    def photo(self, picture: Picture) -> Iterator[Message]:
        report = analyser.inspected(self.pipeline, picture, self.job.rules)
        for person in report.people:
            for kind in person.alarms:
                trace = report.scene.cases[person.track_id].trace
                yield self.record(
                    Finding(Rule(kind), person.track_id, 0, 0, trace, end_s=0), report
                )
        assert report.detections is not None
        result = records.image("", report.detections.at_least(analyser.LISTED_SCORE), report.people)
        marked = report.shown(report.people, SNAPSHOT_PX) if self.job.site_id else None
        yield Outcome("done", "", result, b"" if marked is None else drawing.jpeg(marked))

    def clips_due(self, reel: Reel, ring: Ring, time_s: float) -> Iterator[ClipRecord]:
        for order in reel.due(time_s):
            footage = ring.cut(order.overlays[0].time_s, order.overlays[-1].time_s)
            first_s, video = clips.rendered(footage, order.overlays)
            ids = tuple(self.ids[id_] for id_ in order.incident_ids)
            if first_s is not None:
                yield ClipRecord(self.lasting_id(ids), ids, self.clock(first_s), video)

    def news(self, findings: list[Finding], reel: Reel, *recent: Report) -> Iterator[FindingRecord]:
        for finding in findings:
            if finding.is_new:
                reel.want(finding)
            yield self.record(finding, Report.showing(finding, *recent) if finding.is_new else None)

    def video(self, video: VideoFile) -> Iterator[Message]:
        scene, reel, ring, recent = Scene(self.job.rules), Reel(""), Ring(), list[Report]()
        for time_s, frame, report in analyser.watched(self.pipeline, scene, video.frames(ring)):
            check(time_s, frame)
            if report:
                recent = [report, *recent[:1]]
                reel.keep(report.overlay(report.people))
                yield from self.news(report.findings, reel, *recent)
                yield from self.clips_due(reel, ring, time_s)
                yield min(99, int(100 * time_s / (video.stated_seconds or inf)))
        yield from self.news(scene.finish(), reel, *recent)
        yield from self.clips_due(reel, ring, inf)
        yield Outcome("done", video.warning() or "")


def carry_out(job: Job, pipeline: Callable[[], Pipeline]) -> Iterator[Message]:
    """What is past a limit is refused by its header, before any network is loaded."""
    if not job.is_checked and (picture := analyser.still_in(job.path, job.name)) is not None:
        yield from Recording(job, pipeline()).photo(picture)
        return
    if not job.site_id:
        raise Unreadable(NO_PHOTO)
    with VideoFile(job.path) as video:
        check(video.stated_seconds or 0, video.stream.cctx)
        yield from (
            Recording(job, pipeline()).video(video) if job.is_checked else [Outcome("checked")]
        )


def main(pipe: Connection, networks: Networks) -> None:
    os.nice(NICENESS)
    cv2.setNumThreads(1)
    pipeline = cache(lambda: loading.first(networks)[0])
    while True:
        try:
            for message in carry_out(pipe.recv(), pipeline):
                pipe.send(message)
        except Unreadable as error:
            pipe.send(Outcome("failed", str(error)))
