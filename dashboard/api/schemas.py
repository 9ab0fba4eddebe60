"""What the API takes and gives."""

from datetime import date, datetime, time
from typing import Any, Literal
from uuid import UUID

from django.urls import reverse
from ninja import Field, Schema
from pydantic import ConfigDict

from dashboard.cameras.states import State
from dashboard.incidents.models import NOTE_LENGTH, Incident, Origin, Review, Status
from dashboard.reports.figures import Answers, Figures
from dashboard.sites.forms import MOST_PERIODS
from dashboard.zones.models import Zone
from detector.rules import Point, ZoneKind
from detector.vocabulary import Item, Kind, Verdict


class Strict(Schema):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Problem(Schema):
    detail: str
    fields: dict[str, list[str]] = {}


class Period(Schema):
    days: list[int] = Field(description="On which it starts. Monday is 0.")
    start: time
    end: time


class ShiftOut(Period):
    id: int
    name: str


class SiteOut(Schema):
    id: int
    name: str
    time_zone: str
    shifts: list[ShiftOut]


class CameraOut(Schema):
    id: int
    site: int = Field(alias="site_id")
    name: str
    purpose: str
    state: State
    explanation: str
    analysed_at: datetime | None
    required_gear: list[Item]
    down_after_s: int
    rotation: int
    pans: bool
    enabled: bool
    is_demo: bool


class CameraChange(Strict):
    name: str | None = None
    purpose: str | None = None
    address: str | None = None
    substream: str | None = None
    username: str | None = None
    password: str | None = None
    required_gear: list[Item] | None = None
    down_after_s: int | None = None
    rotation: Literal[0, 90, 180, 270] | None = None
    pans: bool | None = None
    enabled: bool | None = None


class CameraIn(CameraChange):
    site: int
    name: str
    address: str


class ZoneChange(Strict):
    name: str | None = None
    kind: ZoneKind | None = None
    outline: list[Point] | None = Field(None, description="Corners, from 0 to 1 across and down.")
    required_gear: list[Item] | None = None
    ignores_falls: bool | None = None
    is_trial: bool | None = None
    shifts: list[int] | None = None
    periods: list[Period] | None = Field(None, max_length=MOST_PERIODS)


class ZoneIn(ZoneChange):
    camera: int
    name: str
    outline: list[Point] = Field(description="Corners, from 0 to 1 across and down.")


class ZoneOut(Schema):
    id: int
    camera: int = Field(alias="camera_id")
    name: str
    kind: ZoneKind
    outline: list[Point]
    required_gear: list[Item]
    ignores_falls: bool
    is_trial: bool
    shifts: list[int]
    periods: list[Period]
    version: int

    @staticmethod
    def resolve_shifts(zone: Zone) -> list[int]:
        return [shift.pk for shift in zone.shifts.all()]


class IncidentQuery(Schema):
    site: int | None = None
    camera: int | None = None
    zone: str | None = Field(None, description="By name.")
    shift: str | None = Field(None, description="By name.")
    kind: Kind | None = None
    status: Status | None = None
    review: Review | None = None
    origin: Origin = Origin.LIVE
    held: bool | None = Field(None, description="If true, only those on hold.")
    first_day: date | None = Field(None, description="In the time of each incident's site.")
    last_day: date | None = None
    cursor: str | None = Field(None, description="The `next_cursor` of the page before.")
    limit: int = Field(100, ge=1, le=500)


class IncidentOut(Schema):
    id: UUID
    kind: Kind
    origin: Origin
    site: int | None = Field(alias="site_id")
    camera: int | None = Field(alias="camera_id")
    camera_name: str
    zone: str
    shift: str
    day: date
    started_at: datetime
    raised_at: datetime
    escalated_at: datetime | None
    ended_at: datetime | None
    spot: list[float] | None = Field(description="The person's box, from 0 to 1 across and down.")
    rule: dict[str, Any]
    model_version: str
    low_confidence: bool
    status: Status
    acknowledged_at: datetime | None
    acknowledged_by: str
    resolved_at: datetime | None
    resolved_by: str
    review: Review
    reviewed_at: datetime | None
    reviewed_by: str
    held_at: datetime | None
    snapshot_url: str | None
    clip_url: str | None

    @staticmethod
    def resolve_snapshot_url(incident: Incident) -> str | None:
        return reverse("api:snapshot", args=[incident.pk]) if incident.snapshot else None

    @staticmethod
    def resolve_clip_url(incident: Incident) -> str | None:
        return reverse("api:clip", args=[incident.pk]) if incident.clip_id else None


class IncidentPage(Schema):
    items: list[IncidentOut]
    next_cursor: str | None


class Noted(Strict):
    note: str = Field(default="", max_length=NOTE_LENGTH, pattern=r"^[^\x00]*$")


class Judgement(Noted):
    review: Review


class StatisticsQuery(Schema):
    site: int
    camera: int | None = None
    origin: Literal["live", "demo"] = "live"
    first_day: date | None = Field(None, description="By default, six days before the last.")
    last_day: date | None = Field(None, description="By default, today.")


class Statistics(Schema):
    """Figures are null where nothing was seen. Coverage and compliance are in percent."""

    site: int
    time_zone: str
    first_day: date
    last_day: date
    overall: Figures
    previous: Figures
    by_kind: dict[Kind, Figures]
    by_shift: dict[str, Figures]
    by_day: dict[str, Figures]
    by_camera: list[CameraFigures]
    by_zone: list[ZoneFigures]
    by_hour: list[list[Figures]] = Field(description="By weekday from Monday, then by hour.")
    falls_answered: Answers
    others_answered: Answers


class CameraFigures(Schema):
    camera: int | None
    camera_name: str
    figures: Figures


class ZoneFigures(CameraFigures):
    zone: str = Field(description="Empty, and with no camera, for all that is outside zones.")


class Detection(Schema):
    label: str
    score: float
    xyxy: list[float]


class Person(Schema):
    xyxy: list[float]
    helmet: Verdict
    gloves: Verdict
    belt: Verdict
    work_clothes: Verdict


class Analysis(Schema):
    detections: list[Detection]
    people: list[Person]
