"""What one camera or file remembers between frames, and how that becomes findings. Runs no network."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from detector import appearance
from detector.case import Case
from detector.falls.posture import Posture, posture_of
from detector.memory import Memory, distance, has_become_another, likeliest, mismatch
from detector.motion import Motion
from detector.search import Search
from detector.tracking import Track, Tracker
from detector.types import Finding, Frame
from detector.vocabulary import Item, Kind, Rules, Verdict

# People are found a few times a second and followed by their joints between; gear changes slowly.
DETECT_EVERY_S = 0.15
LOOK_EVERY_S = 0.45


class Scene:
    def __init__(self, rules: Rules, resumed: Iterable[Finding] = ()) -> None:
        """`resumed` are findings from before a restart, to go on if their people are still there."""
        self.rules, self.resumed = rules, list(resumed)
        self.tracker, self.motion, self.memory = Tracker(), Motion(), Memory()
        self.cases: dict[int, Case] = {}
        self.shape: tuple[int, ...] = ()
        self.time_s = self.detected_s = -inf

    def begin(self, frame: Frame) -> list[Finding]:
        findings = []
        if frame.picture.shape != self.shape:  # positions jump, which would look like a fall
            findings = self.lose_everyone()
            self.shape, self.search = frame.picture.shape, Search(frame.picture.shape)
        self.time_s = frame.time_s
        self.memory.keep(self.resumed, self.time_s)
        self.resumed = []
        self.motion.update(frame.picture, [track.xyxy for track in self.tracker.tracks])
        self.search.notice(self.motion)
        for case in self.cases.values() if self.motion.is_cut else ():
            case.fall.forget_movement()
        return findings

    def is_due_a_detection(self) -> bool:
        return self.time_s - self.detected_s >= DETECT_EVERY_S

    def due_a_look(self) -> list[Case]:
        present = (c for c in self.cases.values() if c.track.seen_s == self.time_s or c.track.down)
        return [case for case in present if self.time_s - case.looked_s >= LOOK_EVERY_S]

    def visible(self) -> list[Case]:
        """Those in the latest frame, and the fallen where they were last seen."""
        return [c for c in self.cases.values() if c.track.seen_s == self.time_s or c.down]

    def open_findings(self) -> list[Finding]:
        return [
            *(f for case in self.cases.values() for f in case.open.values()),
            *self.memory.waiting,
        ]

    def posture(self, track: Track) -> Posture | None:
        if track.seen_s != self.time_s:
            return None
        return posture_of(track, self.shape, self.motion.sunk)

    def settle(self, frame: Frame) -> list[Finding]:
        """After the tracks have moved: gives newcomers a case, and lets go of those who are gone."""
        self.tracker.prune(self.time_s, self.shape[1])
        present = {track.id: track for track in self.tracker.tracks}
        findings = [
            f for id_ in self.cases.keys() - present.keys() for f in self.lose(self.cases.pop(id_))
        ]
        for track in present.values():
            if track.id not in self.cases:
                self.cases[track.id] = Case(
                    track, appearance.colours(frame.picture, track.xyxy, track.joints)
                )
        return findings + self.memory.expire(self.time_s)

    def watch_for_falls(self) -> list[Finding]:
        for case in self.cases.values():
            case.fall.observe(self.posture(case.track), self.time_s)
            case.track.down = bool(case.fall.descent or case.fall.lying or case.down)
        return [finding for case in self.cases.values() if (finding := self.news_of_fall(case))]

    def news_of_fall(self, case: Case) -> Finding | None:
        fall, limit_s = case.fall, self.rules.down_after_s
        if not case.down and fall.lying and not fall.has_fallen:  # perhaps the one who was lost
            urgent = (finding for finding in self.memory.waiting if finding.kind.is_urgent)
            if lost := likeliest(urgent, lambda finding: distance(finding.trace, case.trace)):
                del self.memory.waiting[lost]
                case.hold(lost)
        if down := case.down:
            if fall.stood_up_s is not None:
                return case.end(down.kind, fall.stood_up_s)
            if (
                down.kind is Kind.FALL
                and down.escalated_s is None
                and self.time_s - down.raised_s >= limit_s
            ):
                return case.hold(replace(down, escalated_s=self.time_s))
            case.hold(down)
        elif fall.descent and fall.has_fallen:
            return case.raise_(Kind.FALL, fall.descent.start_s, self.time_s)
        elif fall.lying and fall.lain_s() >= limit_s:
            return case.raise_(Kind.PERSON_DOWN, fall.lying.first.time_s, self.time_s)
        return None

    def look_at(self, case: Case, frame: Frame) -> None:
        case.looked_s = self.time_s
        colours = appearance.colours(frame.picture, case.track.xyxy, case.track.joints)
        others = [c.trace for c in self.cases.values()] + [f.trace for f in self.memory.waiting]
        if has_become_another(case.trace, colours, others):
            self.memory.keep(case.start_over(colours), self.time_s)
        else:
            case.see(colours)

    def record(self, case: Case, verdicts: dict[Item, Verdict]) -> list[Finding]:
        case.verdicts = verdicts
        return [
            finding for item in self.rules.required if (finding := self.news_of_gear(case, item))
        ]

    def news_of_gear(self, case: Case, item: Item) -> Finding | None:
        kind, run, verdict = item.violation, case.runs[item], case.verdicts[item]
        run.add(verdict, self.time_s)
        theirs = case.open.get(kind) or (
            self.claim(case, item) if verdict is Verdict.MISSING else None
        )
        if theirs is None:
            since_s = run.lasting_since(Verdict.MISSING)
            return None if since_s is None else case.raise_(kind, since_s, self.time_s)
        if verdict is not Verdict.WORN:
            case.hold(theirs)
        since_s = run.lasting_since(Verdict.WORN)
        return None if since_s is None else case.end(kind, since_s)

    def claim(self, case: Case, item: Item) -> Finding | None:
        """This person's finding from under another track: one that was lost, or that went to a neighbour."""
        kind = item.violation
        holders = {
            other.open[kind]: other
            for other in self.cases.values()
            if kind in other.open
            and (other.verdicts[item] is Verdict.WORN or other.track.seen_s < self.time_s)
        }
        candidates = [
            *holders,
            *(finding for finding in self.memory.waiting if finding.kind is kind),
        ]
        theirs = likeliest(
            candidates, lambda finding: mismatch(finding.trace, case.arrival, case.trace)
        )
        if theirs in holders:
            del holders[theirs].open[kind]
            holders[theirs].runs[item].looks.clear()
        elif theirs:
            del self.memory.waiting[theirs]
        return theirs

    def change_rules(self, rules: Rules) -> list[Finding]:
        """Ends the violations of gear that is no longer required."""
        self.rules = rules
        lifted = {item.violation for item in Item if item not in rules.required}
        ended = [
            case.end(kind, self.time_s)
            for case in self.cases.values()
            for kind in lifted & case.open.keys()
        ]
        return ended + self.memory.give_up(lambda finding: finding.kind in lifted)

    def lose(self, case: Case) -> list[Finding]:
        """Decides a pending fall, and leaves the open findings to be claimed."""
        case.fall.decide()
        news = self.news_of_fall(case) if case.fall.has_fallen else None
        self.memory.keep([case.hold(finding) for finding in case.open.values()], self.time_s)
        return [news] if news else []

    def lose_everyone(self) -> list[Finding]:
        cases, self.cases, self.tracker.tracks, self.detected_s = self.cases, {}, [], -inf
        return [finding for case in cases.values() for finding in self.lose(case)]

    def pause(self) -> list[Finding]:
        """The pictures have stopped for now. What is open waits for them, however long that takes."""
        findings = self.lose_everyone()
        self.resumed += self.memory.waiting
        self.memory.waiting = {}
        return findings

    def finish(self) -> list[Finding]:
        """The pictures have stopped for good."""
        return self.lose_everyone() + self.memory.give_up(lambda finding: True)
