"""Renders a clip of evidence from a camera's packets and what the analysis found in them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from detector.overlay import Overlay
from detector.video.decoding import to_frame
from detector.video.ring import Footage, replay
from detector.video.writer import VideoWriter

CLIP_PX, RATE = 1280, 10
FORESIGHT_S = 0.35


def with_hindsight(overlays: Sequence[Overlay]) -> dict[float, Overlay]:
    """A face is blurred from a little before it was found, and a new mask covers the whole clip."""
    masks = list(dict.fromkeys(mask for overlay in overlays for mask in overlay.masks))
    return {
        overlay.time_s: replace(
            overlay,
            masks=masks,
            faces=[
                xyxy * overlay.side / later.side
                for later in overlays
                if 0 <= later.time_s - overlay.time_s <= FORESIGHT_S
                for xyxy in later.faces
            ],
        )
        for overlay in overlays
    }


def render(footage: Footage, overlays: Sequence[Overlay], path: Path) -> float | None:
    """Shows only frames that were analysed, since no others can be blurred. Returns the first's time."""
    wanted, first_s = with_hindsight(overlays), None
    with VideoWriter(path, RATE, quick=True) as writer:
        for time_s, frame, rotation in replay(footage):
            if overlay := wanted.pop(time_s, None):
                first_s = time_s if first_s is None else first_s
                writer.write(
                    overlay.on(to_frame(frame, time_s, rotation).fitted(CLIP_PX)), time_s - first_s
                )
    return first_s


def rendered(footage: Footage, overlays: Sequence[Overlay]) -> tuple[float | None, bytes]:
    with TemporaryDirectory() as folder:
        first_s = render(footage, overlays, path := Path(folder, "clip.mp4"))
        return first_s, b"" if first_s is None else path.read_bytes()
