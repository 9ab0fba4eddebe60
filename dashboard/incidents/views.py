from uuid import UUID

from django.core.paginator import Paginator
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.incidents import mutes
from dashboard.incidents.forms import HandlingForm, IncidentFilter
from dashboard.incidents.models import NOTE_LENGTH, Clip, Incident, Mute
from dashboard.incidents.ranges import ranged

PAGE_SIZE = 25


def find(request: HttpRequest, pk: UUID) -> Incident:
    return get_object_or_404(Incident.objects.visible_to(request.user), pk=pk)


def incident_list(request: HttpRequest) -> HttpResponse:
    form = IncidentFilter(request.GET, request.user)
    incidents = form.apply(Incident.objects.visible_to(request.user))
    page = Paginator(incidents.prefetch_related("site"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    return render(request, "incidents/list.html", {"form": form, "page": page})


def incident_detail(request: HttpRequest, pk: UUID) -> HttpResponse:
    context = {"incident": find(request, pk), "note_length": NOTE_LENGTH}
    return render(request, "incidents/detail.html", context)


def evidence(
    request: HttpRequest, incident: Incident, stored: FieldFile, kind: str
) -> HttpResponse:
    try:
        with stored.open() as file:
            response = ranged(file, request.headers.get("Range", ""), kind)
    except ValueError, FileNotFoundError:
        raise Http404 from None
    url = incident.get_absolute_url()
    log.record_look(request.user, incident.site, Action.VIEWED, str(incident), url)
    return response


@cache_control(private=True, no_cache=True)
def snapshot(request: HttpRequest, pk: UUID) -> HttpResponse:
    incident = find(request, pk)
    return evidence(request, incident, incident.snapshot, "image/jpeg")


@cache_control(private=True, no_cache=True)
def clip(request: HttpRequest, pk: UUID) -> HttpResponse:
    incident = find(request, pk)
    return evidence(request, incident, (incident.clip or Clip()).file, "video/mp4")


@require_POST
def handle(request: HttpRequest) -> HttpResponse:
    if not (form := HandlingForm(request.POST, request.user)).is_valid():
        return HttpResponse(status=404 if "incident" in form.errors else 400)
    first, *_ = form.save()
    return redirect(first) if request.accepts("text/html") else HttpResponse(status=204)


@require_POST
def lift_mute(request: HttpRequest, pk: int) -> HttpResponse:
    mute = get_object_or_404(Mute.objects.visible_to(request.user), pk=pk)
    mutes.lift(mute, request.user.get_username())
    return HttpResponse(status=204)
