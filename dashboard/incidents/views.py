from collections.abc import Callable
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.incidents.forms import IncidentFilter
from dashboard.incidents.models import Incident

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
    return render(request, "incidents/detail.html", {"incident": find(request, pk)})


@cache_control(private=True, no_cache=True)
def snapshot(request: HttpRequest, pk: UUID) -> HttpResponse:
    try:
        with (incident := find(request, pk)).snapshot.open() as file:
            url = incident.get_absolute_url()
            log.record_look(request.user, incident.site, Action.VIEWED, str(incident), url)
            return HttpResponse(file.read(), content_type="image/jpeg")
    except ValueError, FileNotFoundError:
        raise Http404 from None


@require_POST
def handle(request: HttpRequest, pk: UUID, action: Callable[[Incident, str], None]) -> HttpResponse:
    incident = find(request, pk)
    action(incident, request.user.get_username())
    return redirect(incident)
