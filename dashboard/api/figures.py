"""Statistics, and the analysis of one image."""

from itertools import batched
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja import File, Query, Router, UploadedFile
from ninja.errors import HttpError

from dashboard.accounts.models import Role
from dashboard.api import schemas
from dashboard.api.access import Bearer, as_typed, checked, need
from dashboard.cameras.models import Worker
from dashboard.reports.forms import ReportForm
from dashboard.uploads import jobs
from dashboard.uploads.models import State

ANSWER_WITHIN_S = 60

router = Router()


@router.get("/statistics", response=schemas.Statistics, tags=["Statistics"])
def get_statistics(request: HttpRequest, query: Query[schemas.StatisticsQuery]) -> dict[str, Any]:
    """For managers. The figures of the report, for up to 366 days in the site's time."""
    need(request, Role.MANAGER)
    report = checked(ReportForm(as_typed(query.dict()), request.user)).report

    def of(name: str, camera_id: int | None, figures: object, **more: str) -> dict[str, object]:
        return {"camera": camera_id, "camera_name": name, "figures": figures, **more}

    return {
        "site": report.site.pk,
        "time_zone": report.site.time_zone,
        **report.days.query,
        "overall": report.overall,
        "previous": report.previous.overall,
        "by_kind": report.by_kind,
        "by_shift": report.by_shift,
        "by_day": {str(day): figures for day, figures in report.by_day.items()},
        "by_camera": [of(*source, figures) for source, figures in report.by_camera.items()],
        "by_zone": [
            of(*at[0], figures, zone=at[1]) if at else of("", None, figures, zone="")
            for at, figures in report.by_zone.items()
        ],
        "by_hour": list(batched(report.by_hour.values(), 24, strict=True)),
        "falls_answered": report.answers(urgent=True),
        "others_answered": report.answers(urgent=False),
    }


@router.post(
    "/analysis", response=schemas.Analysis, auth=Bearer(only_reads=True), tags=["Analysis"]
)
def analyse_image(request: HttpRequest, image: File[UploadedFile]) -> Any:
    """The people in a photo of up to 32 MB, with a verdict on each item. Nothing of it is kept."""
    need(request, Role.SUPERVISOR)
    if not Worker.objects.alive().exists():
        raise HttpError(503, "No worker is running.")
    try:
        query = jobs.add(image, None, [], request.user.get_username())
    except ValidationError as error:
        raise HttpError(503, error.messages[0]) from None
    match (answered := jobs.answer(query, ANSWER_WITHIN_S)).state:
        case State.DONE:
            return answered.result
        case State.FAILED:
            raise ValidationError({"image": answered.message})
    raise HttpError(503, "The workers are too busy to answer in time.")
