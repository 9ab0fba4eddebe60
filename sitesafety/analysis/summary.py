"""A result in words."""

from collections.abc import Sequence

from detector.vocabulary import Item
from sitesafety.analysis.records import Record


def counted(number: int, one: str, many: str) -> str:
    return f"{number or 'no'} {one if number == 1 else many}"


def described(incident: Record) -> str:
    notes = {"escalated_s": ", stayed down", "low_confidence": " (low confidence)"}
    return incident["kind"].label + "".join(note for key, note in notes.items() if key in incident)


def text(result: Record, required: Sequence[Item]) -> str:
    if "people" in result:
        heading = counted(len(result["people"]), "person", "people")
        lines = [
            "at {:.0f},{:.0f}: ".format(*person["xyxy"])
            + ", ".join(f"{item.label.lower()} {person[item]}" for item in required)
            for person in result["people"]
        ]
    else:
        incidents = result["incidents"]
        heading = f"{counted(len(incidents), 'incident', 'incidents')} in {result['seconds']:.1f} s"
        lines = [f"{i['start_s']:6.1f} to {i['end_s']:6.1f} s  {described(i)}" for i in incidents]
    return "\n  ".join([f"{result['file']}: {heading}", *lines])
