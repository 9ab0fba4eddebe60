"""A camera's state and its gaps."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import admin_required, manager_required
from dashboard.accounts.models import Role
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras import coverage
from dashboard.cameras.views.settings import camera_context, find


@manager_required
def health(request: HttpRequest, pk: int) -> HttpResponse:
    camera = find(request, pk, Role.MANAGER)
    day, week = (coverage.over(camera, timedelta(days=days)) for days in (1, 7))
    return render(
        request, "cameras/health.html", camera_context(request, camera) | {"day": day, "week": week}
    )


@admin_required
@require_POST
def accept_view(request: HttpRequest, pk: int) -> HttpResponse:
    camera = find(request, pk, Role.ADMIN)
    camera.accept_view()
    log.record(
        request.user, camera.site, Action.CHANGED, f"Camera {camera}", "Accepted its new view"
    )
    text = _("The present view of %(name)s is now the right one. Check its zones.")
    messages.success(request, text % {"name": camera})
    return redirect("zones", pk)
