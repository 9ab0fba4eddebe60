"""Takes one file through the pipeline that live cameras use, by media time."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import av

from detector.pipeline import FRAMES_PER_SECOND, Pipeline, Report
from detector.rules import Rules
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.types import Person, Picture
from detector.video.decoding import Sampler, to_frame
from detector.video.files import VideoFile, decoded_ahead
from detector.video.images import read_image
from detector.vocabulary import Item, Verdict
from sitesafety.analysis import records
from sitesafety.analysis.inputs import Input
from sitesafety.analysis.outputs import Outputs
from sitesafety.analysis.progress import progress
from sitesafety.analysis.records import Record

LISTED_SCORE = 0.25
RAW_JPEG_VIDEO = (".mjpeg", ".mjpg")  # by content alone, these pass for their first picture


def still_in(path: Path, name: str) -> Picture | None:
    return None if name.lower().endswith(RAW_JPEG_VIDEO) else read_image(path)


def inspected(pipeline: Pipeline, picture: Picture, rules: Rules) -> Report:
    """With a verdict on every item, and an alarm for each required one that is missing."""
    report = pipeline.inspect(picture, replace(rules, required=tuple(Item)))

    def accused(person: Person) -> Person:
        missing = (item for item in rules.required if person.verdicts[item] is Verdict.MISSING)
        return replace(person, alarms=tuple(item.violation for item in missing))

    return replace(report, people=list(map(accused, report.people)))


def watched(
    pipeline: Pipeline, scene: Scene, frames: Iterable[tuple[float, av.VideoFrame]]
) -> Iterator[tuple[float, av.VideoFrame, Report | None]]:
    """Every frame, with a report for those that were analysed."""
    sampler = Sampler(FRAMES_PER_SECOND)
    for time_s, decoded in frames:
        report = None
        if sampler.wants(time_s):
            (report,) = pipeline.step([(scene, to_frame(decoded, time_s))])
        yield time_s, decoded, report


class Analyser:
    def __init__(
        self, runtime: Runtime, rules: Rules, min_score: float | None, out: Path | None
    ) -> None:
        self.pipeline, self.rules = Pipeline(runtime, min_score=min_score), rules
        self.listed_score = LISTED_SCORE if min_score is None else min_score
        self.outputs = Outputs(out) if out else None

    def analyse(self, file: Input) -> tuple[Record, str | None]:
        """The result, and a warning if the file is damaged."""
        path = file.check()
        if (picture := still_in(path, path.name)) is not None:
            return self.image(file, picture), None
        with VideoFile(path) as video:
            return self.video(file, video), video.warning()

    def image(self, file: Input, picture: Picture) -> Record:
        report = inspected(self.pipeline, picture, self.rules)
        assert report.detections is not None
        if self.outputs:
            self.outputs.image(file, report)
        return records.image(
            file.path, report.detections.at_least(self.listed_score), report.people
        )

    def video(self, file: Input, video: VideoFile) -> Record:
        scene, findings = Scene(self.rules), []
        with (
            self.outputs.video(file, video.rate) if self.outputs else nullcontext() as add_frame,
            progress(file.name.name, video.stated_seconds, "s") as advance,
            decoded_ahead(video.frames()) as frames,
        ):
            for time_s, decoded, report in watched(self.pipeline, scene, frames):
                if report:
                    findings += report.findings
                    advance(time_s)
                    if add_frame:
                        add_frame(report)
                elif add_frame:
                    frame = to_frame(decoded, time_s)
                    add_frame(self.pipeline.between_steps(scene, frame))
        ended = [finding for finding in findings + scene.finish() if finding.end_s is not None]
        return records.video(file.path, video.seconds, ended, self.pipeline.calibration)
