"""What must be hidden in a frame, and who may be marked in it. Small enough to keep without the frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from detector import drawing, privacy
from detector.rules import Outline
from detector.types import Floats, Person, Picture


@dataclass(frozen=True)
class Overlay:
    time_s: float
    side: int  # the longer one of the analysed picture, in whose pixels the positions are
    faces: Sequence[Floats]
    masks: Sequence[Outline]
    misaimed: bool
    people: Sequence[Person]

    def on(self, picture: Picture, longest: int | None = None) -> Picture:
        """The only form in which a frame may leave: a copy that is masked, blurred and marked."""
        faces = (xyxy * max(picture.shape[:2]) / self.side for xyxy in self.faces)
        canvas = privacy.concealed(picture, faces, self.masks, longest, misaimed=self.misaimed)
        drawing.mark(canvas, self.people, max(canvas.shape[:2]) / self.side)
        return canvas
