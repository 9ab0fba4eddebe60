"""The decisions about one track, and the findings that are open on it."""

from collections.abc import Iterator
from dataclasses import replace

from detector.falls.decision import FallWatch
from detector.ppe.violations import MIN_LOOKS, VerdictRun
from detector.rules import Rule
from detector.stillness import Stillness
from detector.tracking import BELIEVED, Track
from detector.types import Evidence, Finding, Floats, Person, Trace
from detector.vocabulary import Item, Kind, Verdict

DECIDING_EVERY_S, SETTLED_EVERY_S, STILL_EVERY_S = 0.47, 1.85, 6.0
COLOUR_MEMORY = 0.7  # so that one look through a passing obstacle does not change them


def new_runs() -> dict[Kind, VerdictRun]:
    return {kind: VerdictRun(kind) for kind in Kind if not kind.is_urgent}


class Case:
    def __init__(self, track: Track, colours: Floats) -> None:
        self.track, self.colours = track, colours
        self.arrival = self.trace
        self.fall = FallWatch()
        self.runs = new_runs()
        self.evidence = dict.fromkeys(Item, Evidence())
        self.verdicts = dict.fromkeys(Item, Verdict.UNKNOWN)
        self.looked_s, self.looks, self.ruled = (
            track.seen_s - DECIDING_EVERY_S,
            0,
            frozenset[Kind](),
        )
        self.stillness = Stillness()
        self.open: dict[Kind, Finding] = {}

    @property
    def trace(self) -> Trace:
        return Trace(self.track.seen_s, self.track.xyxy, self.colours)

    @property
    def down(self) -> Finding | None:
        return self.open.get(Kind.FALL) or self.open.get(Kind.PERSON_DOWN)

    @property
    def is_undecided(self) -> bool:
        """Never looked at, or last seen in a breach that is not raised yet."""
        return not self.looks or any(
            run.latest is Verdict.MISSING and kind not in self.open
            for kind, run in self.runs.items()
        )

    def look_every_s(self, ruled: frozenset[Kind]) -> float:
        """Often while anything about them is being decided. `ruled` are the rules where they stand."""
        is_pending = any(
            run.has_lately_been(Verdict.WORN if kind in self.open else Verdict.MISSING)
            for kind, run in self.runs.items()
        )
        is_doubtful = self.looks < MIN_LOOKS or self.track.belief < BELIEVED or self.track.down
        if is_pending or is_doubtful or ruled != self.ruled:
            return DECIDING_EVERY_S
        return SETTLED_EVERY_S if self.stillness.moved_s > self.looked_s else STILL_EVERY_S

    def see(self, colours: Floats) -> None:
        self.colours = COLOUR_MEMORY * self.colours + (1 - COLOUR_MEMORY) * colours

    def start_over(self, colours: Floats) -> list[Finding]:
        """The track is on someone else now. Returns the violations of the one whom it left."""
        self.colours, self.runs, self.looks = colours, new_runs(), 0
        return [self.open.pop(kind) for kind in list(self.open) if not kind.is_urgent]

    def raise_(self, rule: Rule, start_s: float, time_s: float) -> Finding:
        return self.hold(Finding(rule, self.track.id, start_s, time_s, self.trace))

    def hold(self, finding: Finding) -> Finding:
        """Makes or keeps a finding this person's, as they look now."""
        self.open[finding.kind] = replace(finding, track_id=self.track.id, trace=self.trace)
        return self.open[finding.kind]

    def findings_as_of_now(self) -> Iterator[Finding]:
        """Looks are rare once a verdict is settled, so the track says when they were last seen."""
        for kind, finding in self.open.items():
            goes_on = kind.is_urgent or self.runs[kind].latest is not Verdict.WORN
            yield replace(finding, trace=self.trace) if goes_on else finding

    def end(self, kind: Kind, end_s: float) -> Finding:
        finding = self.open.pop(kind)
        return replace(finding, end_s=max(end_s, finding.raised_s))

    def person(self) -> Person:
        track = self.track
        raised = (kind for kind, finding in self.open.items() if not finding.rule.is_trial)
        alarms = tuple(sorted(raised, key=lambda kind: not kind.is_urgent))
        return Person(track.id, track.xyxy, track.joints, self.verdicts, alarms, self.evidence)
