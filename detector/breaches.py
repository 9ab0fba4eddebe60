"""Turns each look at a person into the start, the course and the end of their breaches of rules."""

from collections.abc import Collection

from detector.case import Case
from detector.memory import Memory, likeliest, mismatch
from detector.rules import Rule
from detector.tracking import BELIEVED
from detector.types import Finding
from detector.vocabulary import Item, Kind, Verdict


def record(
    case: Case, rules: dict[Kind, Rule], cases: Collection[Case], memory: Memory, time_s: float
) -> list[Finding]:
    """`rules` are those that hold where the person stands. Leaving a rule's area is complying."""
    is_there = case.track.belief >= BELIEVED and case.track.seen_s == time_s
    verdicts = {item.violation: case.verdicts[item] for item in Item}
    verdicts[Kind.INTRUSION] = Verdict.MISSING if is_there else Verdict.UNKNOWN
    news = []
    for kind, run in case.runs.items():
        rule, theirs = rules.get(kind), case.open.get(kind)
        if rule and theirs and rule.is_trial and not theirs.rule.is_trial:
            rule = None
        run.add(verdicts[kind] if rule else Verdict.WORN, time_s)
        if rule and run.latest is Verdict.MISSING:
            if theirs and theirs.rule.is_trial and not rule.is_trial:  # a trial must hide no alarm
                news.append(case.end(kind, time_s))
                run.looks.clear()
                continue
            theirs = theirs or claim(case, rule, cases, memory, time_s)
        if theirs:
            if run.latest is not Verdict.WORN:
                case.hold(theirs)
            if (since_s := run.lasting_since(Verdict.WORN)) is not None:
                news.append(case.end(kind, since_s))
        elif rule and (since_s := run.lasting_since(Verdict.MISSING)) is not None:
            news.append(case.raise_(rule, since_s, time_s))
    return news


def claim(
    case: Case, rule: Rule, cases: Collection[Case], memory: Memory, time_s: float
) -> Finding | None:
    """This person's finding from under another track: one that was lost, or that went to a neighbour."""
    kind = rule.kind
    holders = {
        other.open[kind]: other
        for other in cases
        if kind in other.open
        and (other.runs[kind].latest is Verdict.WORN or not other.track.is_in_view)
    }
    alike = (
        f for f in (*holders, *memory.waiting) if (f.kind, f.rule.is_trial) == (kind, rule.is_trial)
    )
    theirs = likeliest(alike, lambda finding: mismatch(finding.trace, case.arrival, case.trace))
    if theirs in holders:
        del holders[theirs].open[kind]
        holders[theirs].runs[kind].looks.clear()
    elif theirs:
        del memory.waiting[theirs]
    return theirs
