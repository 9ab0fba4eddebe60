"""What one camera or file remembers between frames: its tracks, and the decisions about each."""

from collections.abc import Iterable
from math import inf

from detector.falls.decision import FallWatch
from detector.falls.posture import posture_of
from detector.ppe.verdicts import can_be_judged
from detector.ppe.violations import ViolationWatch
from detector.tracking import Track, Tracker
from detector.types import Finding, Frame, Person
from detector.vocabulary import Item, Verdict

# People are found a few times a second and followed by their joints between; gear changes slowly.
DETECT_EVERY_S = 0.15
JUDGE_EVERY_S = 0.45


class Case:
    """The decisions about one track."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self.fall = FallWatch(track.id)
        self.violations = {item: ViolationWatch(item, track.id) for item in Item}
        self.verdicts = dict.fromkeys(Item, Verdict.UNKNOWN)
        self.judged_s = -inf

    def is_due_a_look(self, time_s: float) -> bool:
        # Someone who has fallen is not accused of having lost their helmet.
        return (
            time_s - self.judged_s >= JUDGE_EVERY_S
            and not self.track.down
            and can_be_judged(self.track)
        )

    def record(
        self, verdicts: dict[Item, Verdict], required: Iterable[Item], time_s: float
    ) -> list[Finding]:
        self.verdicts, self.judged_s = verdicts, time_s
        return [
            f for item in required for f in self.violations[item].observe(verdicts[item], time_s)
        ]

    def watch_for_fall(self, picture_width: int, time_s: float) -> list[Finding]:
        track = self.track
        posture = (
            posture_of(track.xyxy, track.joints, picture_width, time_s)
            if track.seen_s == time_s
            else None
        )
        findings = self.fall.observe(posture, time_s)
        track.down = self.fall.descent is not None
        return findings

    def close(self, time_s: float) -> list[Finding]:
        pending = self.fall.decide(time_s)
        watches = (self.fall, *self.violations.values())
        return pending + [f for watch in watches for f in watch.close(self.track.seen_s)]

    def person(self) -> Person:
        alarms = tuple(
            watch.kind for watch in (self.fall, *self.violations.values()) if watch.finding
        )
        return Person(self.track.id, self.track.xyxy, self.track.joints, self.verdicts, alarms)


class Scene:
    def __init__(self, required: Iterable[Item]) -> None:
        self.required = tuple(required)
        self.tracker = Tracker()
        self.cases: dict[int, Case] = {}
        self.shape: tuple[int, ...] = ()
        self.time_s = self.detected_s = -inf

    def require(self, required: Iterable[Item]) -> list[Finding]:
        """Changes the rule, and ends the violations of gear that is no longer required."""
        self.required = tuple(required)
        return [
            finding
            for case in self.cases.values()
            for item, watch in case.violations.items()
            if item not in self.required
            for finding in watch.close(self.time_s)
        ]

    def begin(self, frame: Frame) -> list[Finding]:
        # At another resolution every position is wrong, which would look like a fall.
        ended = self.finish() if frame.picture.shape != self.shape else []
        self.shape, self.time_s = frame.picture.shape, frame.time_s
        return ended

    def is_due_a_detection(self) -> bool:
        return self.time_s - self.detected_s >= DETECT_EVERY_S

    def settle(self) -> list[Finding]:
        """After the tracks have moved: closes the cases of those who are gone, and watches for falls."""
        self.tracker.prune(self.time_s)
        earlier = self.cases
        self.cases = {t.id: earlier.get(t.id) or Case(t) for t in self.tracker.tracks}
        ended = [
            finding
            for id_, case in earlier.items()
            if id_ not in self.cases
            for finding in case.close(self.time_s)
        ]
        return ended + [
            f
            for case in self.cases.values()
            for f in case.watch_for_fall(self.shape[1], self.time_s)
        ]

    def visible(self) -> list[Case]:
        """Those in the latest frame, and the fallen where they were last seen."""
        return [c for c in self.cases.values() if c.track.seen_s == self.time_s or c.track.down]

    def finish(self) -> list[Finding]:
        """The pictures have stopped: decides what is pending, ends what is open, and forgets everyone."""
        self.tracker.tracks, self.detected_s = [], -inf
        return self.settle()
