from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import HttpError

from dashboard.accounts.models import Role
from dashboard.api import schemas
from dashboard.api.access import as_typed, checked, find
from dashboard.incidents import handling, views
from dashboard.incidents.filters import IncidentFilter
from dashboard.incidents.models import Incident
from dashboard.incidents.paging import Page

router = Router(tags=["Incidents"])


@router.get("", response=schemas.IncidentPage)
def list_incidents(request: HttpRequest, query: Query[schemas.IncidentQuery]) -> Page:
    """The newest first."""
    return checked(IncidentFilter(as_typed(query.dict()), request.user)).page(query.limit)


@router.get("/{id}", response=schemas.IncidentOut)
def get_incident(request: HttpRequest, id: UUID) -> Incident:
    return views.find(request, id)


@router.get("/{id}/snapshot.jpg", url_name="snapshot")
def get_snapshot(request: HttpRequest, id: UUID) -> HttpResponse:
    return views.snapshot(request, id)


@router.get("/{id}/clip.mp4", url_name="clip")
def get_clip(request: HttpRequest, id: UUID) -> HttpResponse:
    return views.clip(request, id)


@router.post("/{id}/acknowledge", response=schemas.IncidentOut)
def acknowledge(request: HttpRequest, id: UUID) -> Incident:
    """Of two who do it, the first stays on record."""
    handling.acknowledge(views.find(request, id), request.user.get_username())
    return views.find(request, id)


@router.post("/{id}/resolve", response=schemas.IncidentOut)
def resolve(request: HttpRequest, id: UUID, body: schemas.Noted = schemas.Noted()) -> Incident:  # noqa: B008
    handling.resolve(views.find(request, id), request.user.get_username(), body.note)
    return views.find(request, id)


@router.post("/{id}/review", response=schemas.IncidentOut)
def review(request: HttpRequest, id: UUID, body: schemas.Judgement) -> Incident:
    """For managers. It also resolves the incident, and stands until `unreviewed` undoes it."""
    incident = find(request, Incident.objects.all(), id, Role.MANAGER)
    handling.judge(incident, request.user.get_username(), body.review, body.note)
    if (incident := views.find(request, id)).review != body.review:
        raise HttpError(409, f"It is reviewed as {incident.review} already. Undo that first.")
    return incident
