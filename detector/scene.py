"""What one camera or file remembers between frames, and how that becomes findings. Runs no network."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from math import inf

from detector import appearance, breaches, privacy
from detector.case import DECIDING_EVERY_S, Case
from detector.falls.posture import Posture, posture_of
from detector.frames import Frame
from detector.geometry import footing
from detector.memory import Memory, distance, has_become_another, likeliest
from detector.motion import Motion
from detector.rules import Rule, Rules, ZoneKind
from detector.search import URGENT, Search, View
from detector.tracking import DOUBTED, Track, Tracker, boxes_of
from detector.types import Finding, Floats
from detector.vocabulary import Item, Kind, Verdict

# Those who move are followed by their joints: in every frame only while they may be falling.
POSE_EVERY_S, STILL_POSE_EVERY_S = 0.17, 1.0
LATE_FOR_DECIDING_S = 1.0  # three looks at this pace still raise a violation in time


class Scene:
    def __init__(self, rules: Rules, resumed: Iterable[Finding] = ()) -> None:
        """`resumed` are findings from before a restart, to go on if their people are still there."""
        self.rules, self.resumed = rules, list(resumed)
        self.tracker, self.motion, self.memory = Tracker(), Motion(), Memory()
        self.cases: dict[int, Case] = {}
        self.shape: tuple[int, ...] = ()
        self.time_s = self.detected_s = -inf
        self.loose_faces: list[tuple[Floats, Track | None]] = []  # as of `detected_s`
        self.posed_s, self.unsteady = -inf, set[Case]()

    def begin(self, frame: Frame) -> list[Finding]:
        findings = []
        if frame.shape != self.shape:  # positions jump, which would look like a fall
            findings = self.lose_everyone()
            self.shape, self.search, self.motion = frame.shape, Search(frame.shape), Motion()
        step_s, self.time_s = frame.time_s - self.time_s, frame.time_s
        self.memory.keep(self.resumed, self.time_s)
        self.resumed = []
        self.unsteady = {case for case in self.cases.values() if case.fall.is_unsteady(self.time_s)}
        for case in self.cases.values():
            if not case.stillness.holds_in(frame) and case not in self.unsteady:
                case.track.coast(step_s)
        self.motion.update(frame, [track.xyxy for track in self.tracker.tracks])
        for case in self.cases.values() if self.motion.is_cut else ():
            case.fall.forget_movement()
        return findings

    def due_views(self) -> list[tuple[float, View]]:
        since_s = self.search.whole.looked_s
        moving = [case.track for case in self.cases.values() if case.stillness.moved_s > since_s]
        unsteady = [case.track for case in self.unsteady]
        return self.search.due(self.motion, boxes_of(moving), boxes_of(unsteady))

    def lateness(self) -> Iterator[tuple[Case, float, float]]:
        """For those who can be looked at: how long they have waited, and should have."""
        for case in self.cases.values():
            waited_s = self.time_s - case.looked_s
            if waited_s >= DECIDING_EVERY_S and (case.track.is_in_view or case.track.down):
                yield case, waited_s, case.look_every_s(frozenset(self.rules_for(case)))

    def due_a_look(self) -> list[tuple[float, Case]]:
        """With how overdue each is. Where looks are scarce, a decision goes before any routine."""
        return [
            (waited / due + URGENT * (waited >= LATE_FOR_DECIDING_S and case.is_undecided), case)
            for case, waited, due in self.lateness()
            if waited >= due
        ]

    @property
    def gear_delay_s(self) -> float:
        return max((waited - due for _, waited, due in self.lateness()), default=0)

    def due_a_pose(self, looked_at: Collection[Case]) -> list[Track]:
        """Those who move have their turn together, so that two tracks on one body can be told."""
        is_turn = self.time_s - self.posed_s >= POSE_EVERY_S or any(
            track.seen_s == self.time_s for track in self.tracker.tracks
        )
        self.posed_s, due = self.time_s if is_turn else self.posed_s, []
        for track in self.tracker.tracks:
            if not (case := self.cases.get(track.id)) or case in self.unsteady:
                due.append(track)
            elif case.stillness.moved_s == self.time_s:
                due += [track] if is_turn or case in looked_at else []
            elif self.time_s - case.stillness.noted_s >= STILL_POSE_EVERY_S:
                due.append(track)
            else:
                track.rest(self.time_s)
        return due

    def is_steady(self, track: Track) -> bool:
        case = self.cases.get(track.id)
        return bool(case and case not in self.unsteady and not track.down and track.joints.any())

    def recognises(self, track: Track, frame: Frame, looked_at: Collection[Case]) -> bool:
        """Follows a steady walker by their looks, if it can. A close look needs their limbs too."""
        if not (track.likeness and self.is_steady(track)) or self.cases[track.id] in looked_at:
            return False
        if track.lean or (joints := track.likeness.find(frame, track.joints)) is None:
            return False
        track.follow(joints, self.time_s)
        return True

    def visible(self) -> list[Case]:
        """Those in view, and the fallen where they were last seen."""
        return [case for case in self.cases.values() if case.track.is_in_view or case.down]

    def faces(self, time_s: float) -> list[Floats]:
        return privacy.faces(self.tracker.tracks, self.loose_faces, self.detected_s, time_s)

    def open_findings(self) -> list[Finding]:
        return [
            *(f for case in self.cases.values() for f in case.findings_as_of_now()),
            *self.memory.waiting,
        ]

    def posture(self, track: Track) -> Posture | None:
        if track.seen_s != self.time_s:
            return None
        return posture_of(track, self.shape, self.motion.sunk)

    def settle(self, frame: Frame, posed: Collection[Track] = ()) -> list[Finding]:
        """After the tracks have moved: gives newcomers a case, and lets go of those who are gone."""
        self.tracker.prune(self.time_s, self.shape[1])
        present = {track.id: track for track in self.tracker.tracks}
        findings = [
            f for id_ in self.cases.keys() - present.keys() for f in self.lose(self.cases.pop(id_))
        ]
        for track in present.values():
            if track.id not in self.cases:
                self.cases[track.id] = Case(
                    track, appearance.colours(frame, track.xyxy, track.joints)
                )
            if track in posed:
                self.cases[track.id].stillness.note(frame, track.xyxy)
        return findings + self.memory.expire(self.time_s)

    def watch_for_falls(self) -> list[Finding]:
        sought = [case for case in self.cases.values() if case.track.sought_s == self.time_s]
        for case in sought:
            case.fall.observe(self.posture(case.track), self.time_s)
            case.track.down = bool(case.fall.descent or case.fall.lying or case.down)
        return [finding for case in sought if (finding := self.news_of_fall(case))]

    def news_of_fall(self, case: Case) -> Finding | None:
        fall, limit_s = case.fall, self.rules.down_after_s
        # Perhaps the one who was lost. Whoever was seen to drop has had a fall of their own.
        if not case.down and fall.lying and not fall.descent:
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
        elif self.rules.ignores_falls_at(footing(case.track.xyxy, self.shape)):
            return None
        elif fall.descent and fall.has_fallen:
            return case.raise_(Rule(Kind.FALL), fall.descent.start_s, self.time_s)
        elif fall.lying and fall.lain_s() >= limit_s:
            return case.raise_(Rule(Kind.PERSON_DOWN), fall.lying.first.time_s, self.time_s)
        return None

    def look_at(self, case: Case, frame: Frame) -> None:
        case.looked_s, case.looks = self.time_s, case.looks + 1
        case.ruled = frozenset(self.rules_for(case))
        colours = appearance.colours(frame, case.track.xyxy, case.track.joints)
        others = [c.trace for c in self.cases.values()] + [f.trace for f in self.memory.waiting]
        if has_become_another(case.trace, colours, others):
            self.memory.keep(case.start_over(colours), self.time_s)
        else:
            case.see(colours)

    def presence(self) -> Iterator[tuple[str, dict[Item, Verdict]]]:
        """For each person in view: their place, and the verdicts on the gear that they must wear."""
        for case in self.visible():
            point = footing(case.track.xyxy, self.shape)
            if case.track.belief >= DOUBTED and not self.rules.is_ignored(point):
                due = {kind for kind, rule in self.rules.at(point).items() if not rule.is_trial}
                verdicts = {
                    i: verdict for i, verdict in case.verdicts.items() if i.violation in due
                }
                yield self.rules.place_at(point), verdicts

    def rules_for(self, case: Case) -> dict[Kind, Rule]:
        return self.rules.at(footing(case.track.xyxy, self.shape))

    def gear_to_judge(self, case: Case) -> list[Item]:
        """A mask just above someone may hide their helmet."""
        x1, y1, x2, y2 = case.track.xyxy.tolist()
        crown = (x1 + x2) / 2 / self.shape[1], (y1 - 0.03 * (y2 - y1)) / self.shape[0]
        is_cut_off = any(z.kind is ZoneKind.MASK and z.contains(crown) for z in self.rules.zones)
        rules = self.rules_for(case)
        return [i for i in Item if i.violation in rules and not (i is Item.HELMET and is_cut_off)]

    def record(self, case: Case, verdicts: dict[Item, Verdict]) -> list[Finding]:
        case.verdicts = verdicts
        return breaches.record(
            case, self.rules_for(case), self.cases.values(), self.memory, self.time_s
        )

    def change_rules(self, rules: Rules) -> list[Finding]:
        """Ends at once the findings of a rule that no longer holds anywhere."""
        self.rules = rules
        holding = {(rule.kind, rule.is_trial) for rule in rules.anywhere()}

        def is_lifted(finding: Finding) -> bool:
            return not (finding.kind.is_urgent or (finding.kind, finding.rule.is_trial) in holding)

        ended = [
            case.end(finding.kind, self.time_s)
            for case in self.cases.values()
            for finding in filter(is_lifted, list(case.open.values()))
        ]
        return ended + self.memory.give_up(is_lifted)

    def lose(self, case: Case) -> list[Finding]:
        """Decides a pending fall, and leaves the open findings to be claimed."""
        case.fall.decide()
        news = self.news_of_fall(case) if case.fall.has_fallen else None
        self.memory.keep([case.hold(finding) for finding in case.open.values()], self.time_s)
        return [news] if news else []

    def lose_everyone(self) -> list[Finding]:
        cases, self.cases, self.tracker.tracks = self.cases, {}, []
        return [finding for case in cases.values() for finding in self.lose(case)]

    def pause(self) -> list[Finding]:
        """The pictures have stopped for now. What is open waits for them, however long that takes."""
        findings, self.shape = self.lose_everyone(), ()  # so that the search begins anew
        self.resumed += self.memory.waiting
        self.memory.waiting = {}
        return findings

    def finish(self) -> list[Finding]:
        """The pictures have stopped for good."""
        return self.lose_everyone() + self.memory.give_up(lambda finding: True)
