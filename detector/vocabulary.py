"""The names that the networks, the pipeline and the dashboard share."""

from enum import IntEnum, StrEnum


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class Kind(StrEnum):
    NO_HELMET = "no_helmet"
    NO_GLOVES = "no_gloves"
    NO_BELT = "no_belt"
    NO_WORK_CLOTHES = "no_work_clothes"
    FALL = "fall"
    PERSON_DOWN = "person_down"
    INTRUSION = "intrusion"

    @property
    def is_urgent(self) -> bool:
        return self in (Kind.FALL, Kind.PERSON_DOWN)

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


class Item(StrEnum):
    HELMET = "helmet"
    GLOVES = "gloves"
    BELT = "belt"
    WORK_CLOTHES = "work_clothes"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def violation(self) -> Kind:
        return Kind(f"no_{self}")


class Verdict(StrEnum):
    WORN = "worn"
    MISSING = "missing"
    UNKNOWN = "unknown"


class Fault(StrEnum):
    """Of a camera that does give pictures."""

    DARK = "dark"
    SMEARED = "smeared"
    FROZEN = "frozen"
    MOVED = "moved"
    OVERLOADED = "overloaded"


# The height under which a person's gear is not judged.
MIN_PERSON_PX = {Item.HELMET: 60, Item.GLOVES: 100, Item.BELT: 60, Item.WORK_CLOTHES: 60}


class Joint(IntEnum):
    """In the order of the pose network's confidence maps."""

    HEAD = 0
    NECK = 1
    L_SHOULDER = 2
    R_SHOULDER = 3
    L_ELBOW = 4
    R_ELBOW = 5
    L_WRIST = 6
    R_WRIST = 7
    L_HIP = 8
    R_HIP = 9
    L_KNEE = 10
    R_KNEE = 11
    L_ANKLE = 12
    R_ANKLE = 13


# A tree from the neck outwards, in the order of the pose network's affinity fields.
LIMBS = (
    (Joint.NECK, Joint.HEAD),
    (Joint.NECK, Joint.L_SHOULDER),
    (Joint.NECK, Joint.R_SHOULDER),
    (Joint.L_SHOULDER, Joint.L_ELBOW),
    (Joint.R_SHOULDER, Joint.R_ELBOW),
    (Joint.L_ELBOW, Joint.L_WRIST),
    (Joint.R_ELBOW, Joint.R_WRIST),
    (Joint.NECK, Joint.L_HIP),
    (Joint.NECK, Joint.R_HIP),
    (Joint.L_HIP, Joint.L_KNEE),
    (Joint.R_HIP, Joint.R_KNEE),
    (Joint.L_KNEE, Joint.L_ANKLE),
    (Joint.R_KNEE, Joint.R_ANKLE),
)

# In the order of the detector's scores.
CLASSES = ("person", *(str(name) for item in Item for name in (item, item.violation)))
IGNORE = "ignore"  # said of a data set's class that is none of them

# What the verifier is asked of a crop, and its answers, in the order of its outputs.
QUESTIONS = ("person", *Item)


class Answer(IntEnum):
    NEITHER = 0  # no person, head, hand or trunk
    YES = 1  # a person, or the gear worn
    NO = 2  # the bare part


def meaning_in(text: str) -> tuple[str, str] | None:
    """A data set's name for a class and ours, from NAME=CLASS."""
    name, _, label = map(str.strip, text.rpartition("="))
    return (name, label) if name and label in (*CLASSES, IGNORE) else None
