"""Where on a camera's picture its incidents were, over a backdrop made of their snapshots."""

import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.core.files.storage import default_storage
lazy import numpy as np
lazy from PIL import Image, ImageDraw, ImageFilter

from dashboard.cameras.models import Camera
from dashboard.incidents.models import Review
from dashboard.reports.report import Report
from detector.rules import ZoneKind

WIDTH, BLANK_HEIGHT = 640, 360
MOST_SPOTS, MOST_SNAPSHOTS, SNAPSHOTS_TO_EMPTY_IT = 2000, 7, 5
GLOW_PX, MOST_CAMERAS = 14, 6
GREY, AMBER, RED = 70, (247, 181, 56), (225, 45, 45)


def busiest(report: Report) -> list[Camera]:
    standing = {
        source.camera_id: count
        for source, figures in report.by_camera.items()
        if source.camera_id and (count := (figures.confirmed or 0) + (figures.unreviewed or 0))
    }
    pks = sorted(standing, key=lambda pk: -standing[pk])[:MOST_CAMERAS]
    return sorted(Camera.objects.filter(pk__in=pks), key=lambda camera: pks.index(camera.pk))


def backdrop(names: list[str]) -> Image.Image:
    """Their median, in which people cancel out unless they kept to one place, and then blurred."""
    pictures: list[Image.Image] = []
    for name in names[:: max(1, len(names) // MOST_SNAPSHOTS)][:MOST_SNAPSHOTS]:
        with suppress(OSError), default_storage.open(name) as file, Image.open(file) as picture:
            size = (
                pictures[0].size if pictures else (WIDTH, WIDTH * picture.height // picture.width)
            )
            picture.draft("L", size)
            pictures.append(picture.convert("L").resize(size))
    if not pictures:
        return Image.new("L", (WIDTH, BLANK_HEIGHT), GREY)
    middle = np.sort(np.array(pictures), axis=0)[len(pictures) // 2]
    blur_px = 2 if len(pictures) >= SNAPSHOTS_TO_EMPTY_IT else 6
    return (
        Image.fromarray(middle).filter(ImageFilter.GaussianBlur(blur_px)).point(lambda v: 0.75 * v)
    )


def glow(points: list[tuple[float, float]], width: int, height: int) -> Image.Image:
    x, y = np.reshape(points, (-1, 2)).T

    def spread(centres: np.ndarray, length: int) -> np.ndarray:
        return np.exp(-0.5 * ((np.arange(0, length, 4) + 2 - centres[:, None]) / GLOW_PX) ** 2)

    density = spread(y, height).T @ spread(x, width)
    heat = (density / max(1, density.max()))[..., None]
    colours = np.dstack([(1 - heat) * AMBER + heat * RED, 215 * np.sqrt(heat)])
    return Image.fromarray(colours.astype(np.uint8)).resize(
        (width, height), Image.Resampling.BILINEAR
    )


def jpeg(report: Report, camera: Camera) -> bytes:
    """Confirmed incidents glow, at their people's feet. Unreviewed ones are rings."""
    incidents = replace(report, camera=camera).incidents.filter(spot__isnull=False)
    standing = incidents.filter(review__in=(Review.CONFIRMED, Review.UNREVIEWED))
    rows: list[Any] = list(standing.values_list("spot", "review", "snapshot")[:MOST_SPOTS])
    canvas = backdrop([name for *_, name in rows if name]).convert("RGBA")
    width, height = canvas.size
    for outline in camera.zones.filter(kind=ZoneKind.MASK).values_list("outline", flat=True):
        ImageDraw.Draw(canvas).polygon([(x * width, y * height) for x, y in outline], "black")

    def feet(wanted: Review) -> list[tuple[float, float]]:
        spots = (spot for spot, review, _ in rows if review == wanted)
        return [((x1 + x2) / 2 * width, min(y2, 0.98) * height) for x1, _, x2, y2 in spots]

    canvas.alpha_composite(glow(feet(Review.CONFIRMED), width, height))
    for point in feet(Review.UNREVIEWED):
        ImageDraw.Draw(canvas).circle(point, 4, outline="white", width=2)
    canvas.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()
