"""The results of tests, and the stills that zones are drawn on."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.cache import never_cache

from dashboard.accounts.decorators import admin_required, manager_required
from dashboard.accounts.models import Role
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras import probes, surveys
from dashboard.cameras.models import Probe
from dashboard.cameras.views.settings import find
from dashboard.wording import translated


def find_probe(request: HttpRequest, pk: UUID) -> Probe:
    return get_object_or_404(Probe.objects.visible_to(request.user, Role.ADMIN), pk=pk)


@admin_required
@never_cache
def probe(request: HttpRequest, pk: UUID) -> HttpResponse:
    return JsonResponse(probes.outcome(find_probe(request, pk)))


@admin_required
@never_cache
def probe_still(request: HttpRequest, pk: UUID) -> HttpResponse:
    return HttpResponse(find_probe(request, pk).still, content_type="image/jpeg")


@manager_required
@never_cache
def view(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST asks for a new still; a GET says whether that has come."""
    camera = find(request, pk, Role.MANAGER)
    if request.method == "POST":
        camera.ask_for_still()
    if not (current := surveys.current_view(camera)):
        return JsonResponse(
            {"waiting": translated(camera.explanation) or camera.state.label, "state": camera.state}
        )
    facts = {name: getattr(current, name) for name in ("width", "height", "profile")}
    return JsonResponse(
        facts | {"still": reverse("camera-still", args=[pk], query={"n": current.still_number})}
    )


@manager_required
@never_cache
def still(request: HttpRequest, pk: int) -> HttpResponse:
    camera = find(request, pk, Role.MANAGER)
    if not (current := surveys.current_view(camera)):
        raise Http404
    log.record_look(request.user, camera.site, Action.WATCHED, f"A still of {camera}")
    return HttpResponse(current.still, content_type="image/jpeg")
