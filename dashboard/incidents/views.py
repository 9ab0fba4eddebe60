from uuid import UUID

from django.contrib import messages
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from dashboard import spreadsheets
from dashboard.accounts.decorators import manager_required
from dashboard.accounts.models import Role
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.downloads import streamed
from dashboard.incidents import exports, mutes
from dashboard.incidents.filters import IncidentFilter
from dashboard.incidents.forms import HandlingForm
from dashboard.incidents.models import NOTE_LENGTH, Clip, Incident, Mute
from dashboard.incidents.ranges import ranged
from dashboard.sites.models import Site

PAGE_SIZE = 50


def find(request: HttpRequest, pk: UUID, role: Role = Role.SUPERVISOR) -> Incident:
    return get_object_or_404(Incident.objects.visible_to(request.user, role), pk=pk)


def incident_list(request: HttpRequest) -> HttpResponse:
    (form := IncidentFilter(request.GET, request.user)).offer_names()
    managed = set(Site.objects.visible_to(request.user, Role.MANAGER))
    context = {"form": form, "page": form.page(PAGE_SIZE), "managed": managed}
    return render(request, "incidents/list.html", context)


@manager_required
def export(request: HttpRequest, suffix: str) -> HttpResponseBase:
    form = IncidentFilter(request.GET, request.user, Role.MANAGER)
    if not form.is_valid() or (suffix == "xlsx" and not exports.fits_a_workbook(form.incidents)):
        if form.is_valid():
            text = _("A workbook takes %(count)s incidents. Narrow the filter, or export CSV.")
            messages.error(request, text % {"count": f"{exports.MOST_IN_WORKBOOK:,}"})
        return redirect(reverse("incidents", query=request.GET))
    for site in [chosen] if (chosen := form.cleaned_data["site"]) else form.sites:
        log.record(request.user, site, Action.EXPORTED, "A list of incidents")
    if suffix == "xlsx":
        return streamed(exports.as_xlsx(form.incidents), "incidents.xlsx", spreadsheets.XLSX)
    return streamed(exports.as_csv(form.incidents), "incidents.csv", spreadsheets.CSV)


def incident_detail(request: HttpRequest, pk: UUID) -> HttpResponse:
    context = {
        "incident": find(request, pk),
        "note_length": NOTE_LENGTH,
        "may_review": Incident.objects.visible_to(request.user, Role.MANAGER)
        .filter(pk=pk)
        .exists(),
    }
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
    first = form.save()[0]
    return redirect(first) if request.accepts("text/html") else HttpResponse(status=204)


@require_POST
def lift_mute(request: HttpRequest, pk: int) -> HttpResponse:
    mute = get_object_or_404(Mute.objects.visible_to(request.user), pk=pk)
    mutes.lift(mute, request.user.get_username())
    return HttpResponse(status=204)
