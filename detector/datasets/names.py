"""Which of our classes a data set's own name for one means."""

import re
from collections.abc import Iterable, Mapping

from detector.errors import Unreadable
from detector.vocabulary import CLASSES, IGNORE

# Without spaces or a plural's s.
WORN = {
    "helmet": "helmet hardhat safetyhat safetyhelmet helm casco capacete 安全帽 头盔",
    "gloves": "glove handglove safetyglove 手套",
    "belt": "belt harness fullbodyharness safetybelt safetyharness 安全带",
    "work_clothes": "vest safetyvest workclothe workwear workuniform uniform reflectiveclothe "
    "reflectivejacket safetyjacket hivis highvis coverall overall 工作服 反光衣",
}
PERSON = ("person", "people", "worker", "human", "pedestrian", "人", "工人")
BARE_PARTS = {"head": "no_helmet", "hand": "no_gloves"}
NEGATIONS = {"no", "not", "non", "without", "missing", "bare", "off"}
FILLERS = {
    "with",
    "wearing",
    "wear",
    "worn",
    "on",
    "a",
    "safety",
    "protective",
    "reflective",
    "hi",
    "high",
    "vis",
    "visibility",
    "red",
    "yellow",
    "white",
    "blue",
    "orange",
    "green",
}
# Sets use these for different things.
UNCLEAR = re.compile(r"^(none|hat|head|hand|body|ppe|noppe|clothe|otherclothe|jacket)$")
GEAR = re.compile(r"helmet|hardhat|glove|harness|^vest|vest$|safetybelt")


class Ambiguous(ValueError):
    pass


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def singular(word: str) -> str:
    return word if word.endswith(("ss", "vis")) else word.removesuffix("s")


def class_of(name: str) -> str | None:
    """None for something that is not looked for, such as a cone or a mask."""
    words = words_of(name)
    is_lacking = bool(NEGATIONS.intersection(words))
    kept = [word for word in words if word not in NEGATIONS]
    for said in (kept, [word for word in kept if word not in FILLERS]):
        thing = singular("".join(said))
        unprefixed = re.sub(r"^(no|without|bare|未戴|未穿|无)", "", thing)
        for label, spellings in WORN.items():
            if unprefixed in spellings.split():
                return f"no_{label}" if is_lacking or unprefixed != thing else label
        if unprefixed in BARE_PARTS and "".join(words).startswith("bare"):
            return BARE_PARTS[unprefixed]
        if thing in PERSON and len(said) == len(words):
            return "person"
    if UNCLEAR.match(thing) or GEAR.search(thing):
        raise Ambiguous(name)
    return None


def mapping_of(names: Iterable[str], told: Mapping[str, str]) -> dict[str, str | None]:
    """`told` has the user's word on some of the names: a class, or IGNORE."""
    names, mapping, unclear = list(names), dict[str, str | None](), []
    told = {name.casefold(): label for name, label in told.items()}
    # The best-known set with a `hat` calls a bare head `person`.
    has_hats = "hat" in map(str.casefold, names)
    for name in names:
        try:
            if label := told.get(name.casefold()):
                mapping[name] = None if label == IGNORE else label
            elif has_hats and class_of(name) == "person":
                unclear.append(name)
            else:
                mapping[name] = class_of(name)
        except Ambiguous:
            unclear.append(name)
    choices = f"one of {', '.join(CLASSES)}, or {IGNORE}"
    if unclear:
        raise Unreadable(
            f"data sets mean different things by {' and '.join(map(repr, unclear))}. "
            f"Say what each is here with --map '{unclear[0]}=CLASS', where CLASS is {choices}"
        )
    if not any(mapping.values()):
        raise Unreadable(
            f"none of its classes is known here: {', '.join(names)}. "
            f"Say what each is with --map NAME=CLASS, where CLASS is {choices}"
        )
    return mapping
