"""Takes one file through the pipeline that live cameras use, by media time."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from detector.pipeline import FRAMES_PER_SECOND, Pipeline
from detector.rules import Rules
from detector.runtimes import Runtime
from detector.scene import Scene
from detector.types import Frame, Picture
from detector.video.decoding import Sampler, to_picture
from detector.video.files import VideoFile
from detector.video.images import read_image
from detector.vocabulary import Item, Verdict
from sitesafety.analysis import records
from sitesafety.analysis.inputs import Input
from sitesafety.analysis.outputs import Outputs
from sitesafety.analysis.progress import progress
from sitesafety.analysis.records import Record

LISTED_SCORE = 0.25
RAW_JPEG_VIDEO = (".mjpeg", ".mjpg")  # by content alone, these pass for their first picture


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
        if path.suffix.lower() not in RAW_JPEG_VIDEO and (picture := read_image(path)) is not None:
            return self.image(file, picture), None
        with VideoFile(path) as video:
            return self.video(file, video), video.warning()

    def image(self, file: Input, picture: Picture) -> Record:
        report = self.pipeline.inspect(picture, replace(self.rules, required=tuple(Item)))
        assert report.detections is not None
        if self.outputs:
            people = [
                replace(
                    p,
                    alarms=tuple(
                        i.violation for i in self.rules.required if p.verdicts[i] is Verdict.MISSING
                    ),
                )
                for p in report.people
            ]
            self.outputs.image(file, replace(report, people=people))
        return records.image(
            file.path, report.detections.at_least(self.listed_score), report.people
        )

    def video(self, file: Input, video: VideoFile) -> Record:
        scene, sampler, findings = Scene(self.rules), Sampler(FRAMES_PER_SECOND), []
        with (
            self.outputs.video(file, video.rate) if self.outputs else nullcontext() as add_frame,
            progress(file.name.name, video.stated_seconds, "s") as advance,
        ):
            for time_s, decoded in video.frames():
                if sampler.wants(time_s):
                    (report,) = self.pipeline.step([(scene, Frame(to_picture(decoded), time_s))])
                    findings += report.findings
                    advance(time_s)
                    if add_frame:
                        add_frame(report)
                elif add_frame:
                    frame = Frame(to_picture(decoded), time_s)
                    add_frame(self.pipeline.between_steps(scene, frame))
        ended = [finding for finding in findings + scene.finish() if finding.end_s is not None]
        return records.video(file.path, video.seconds, ended, self.pipeline.calibration)
