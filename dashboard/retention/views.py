from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import manager_required, system_admin_required
from dashboard.accounts.models import Role
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.downloads import download
from dashboard.incidents import disk, handling
from dashboard.incidents.views import find
from dashboard.retention import pairing, pictures
from dashboard.retention.bundle import bundle


@manager_required
@require_POST
def hold(request: HttpRequest, pk: UUID) -> HttpResponse:
    incident = find(request, pk, Role.MANAGER)
    handling.hold(incident, request.user.get_username(), wanted="release" not in request.POST)
    return redirect(incident)


@manager_required
def evidence_bundle(request: HttpRequest, pk: UUID) -> HttpResponse:
    incident = find(request, pk, Role.MANAGER)
    url = incident.get_absolute_url()
    log.record(request.user, incident.site, Action.EXPORTED, str(incident), url=url)
    content = bundle(incident, request.user.get_username())
    return download(content, f"incident-{pk}.zip", "application/zip")


@system_admin_required
def storage(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        pairing.resume()
        log.record(request.user, None, Action.CHANGED, "Storage", "Resumed deleting")
        return redirect("storage")
    context = {
        "used": pictures.loose_bytes(),
        "held": pictures.held_bytes(),
        "ceiling": settings.MEDIA_LIMIT_BYTES,
        "free": disk.free_bytes(),
        "has_room": disk.has_room(),
    }
    return render(request, "retention/storage.html", context)
