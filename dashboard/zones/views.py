from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import admin_required, manager_required
from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.cameras.views.settings import camera_context
from dashboard.cameras.views.settings import find as find_camera
from dashboard.wording import translated
from dashboard.zones import editing
from dashboard.zones.forms import PeriodFormSet, PermitForm, ZoneForm
from dashboard.zones.models import Permit, Zone
from detector.rules import ZoneKind
from detector.vocabulary import MIN_PERSON_PX


def find(request: HttpRequest, pk: int, role: Role) -> Zone:
    return get_object_or_404(Zone.objects.visible_to(request.user, role), pk=pk)


@manager_required
def zone_list(request: HttpRequest, camera_pk: int) -> HttpResponse:
    camera = find_camera(request, camera_pk, Role.MANAGER)
    context = {"zones": camera.zones.in_full(), "min_person_px": MIN_PERSON_PX}
    return render(request, "zones/list.html", camera_context(request, camera) | context)


@admin_required
def zone_edit(request: HttpRequest, pk: int = 0, camera_pk: int | None = None) -> HttpResponse:
    if camera_pk is None:
        zone = find(request, pk, Role.ADMIN)
    else:
        zone = Zone(camera=find_camera(request, camera_pk, Role.ADMIN))
    before, title = (
        (zone.settings(), _("Edit %(name)s") % {"name": zone}) if zone.pk else ({}, _("Add a zone"))
    )
    form, periods = ZoneForm(posted(request), zone), PeriodFormSet(posted(request), instance=zone)
    if not (form.is_valid() & (zone.kind == ZoneKind.MASK or periods.is_valid())):
        context = {"form": form, "periods": periods, "title": title, "camera": zone.camera}
        context |= {"zones": zone.camera.zones.exclude(pk=zone.pk), "min_person_px": MIN_PERSON_PX}
        return render(request, "zones/edit.html", context)
    editing.save(request.user, form, periods, before)
    messages.success(request, _("Saved %(name)s.") % {"name": zone})
    return redirect("zones", zone.camera_id)


@admin_required
def zone_remove(request: HttpRequest, pk: int) -> HttpResponse:
    zone = find(request, pk, Role.ADMIN)
    back = reverse("zones", args=[zone.camera_id])
    if request.method != "POST":
        warning = _("Its rule stops at once. Its incidents are kept.")
        return render(request, "remove.html", {"thing": zone, "warning": warning, "back": back})
    editing.remove(request.user, zone)
    messages.success(request, _("Removed %(name)s.") % {"name": zone})
    return redirect(back)


def announce(request: HttpRequest, text: str, permit: Permit) -> None:
    rule, zone = translated(permit.get_kind_display()).lower(), permit.zone
    messages.success(request, text % {"rule": rule, "zone": zone, "camera": zone.camera})


@manager_required
def permit_add(request: HttpRequest, pk: int) -> HttpResponse:
    zone = find(request, pk, Role.MANAGER)
    permit = Permit(zone=zone, issued_by=request.user.get_username())
    with timezone.override(zone.camera.site.zone):
        if not (form := PermitForm(posted(request), permit)).is_valid():
            return render(request, "zones/permit.html", {"form": form, "zone": zone})
    editing.issue(request.user, permit)
    announce(request, _("Permit for %(rule)s in %(zone)s on %(camera)s issued."), permit)
    return redirect("zones", zone.camera_id)


@manager_required
@require_POST
def permit_end(request: HttpRequest, pk: int) -> HttpResponse:
    permit = get_object_or_404(Permit.objects.visible_to(request.user, Role.MANAGER), pk=pk)
    editing.end_permits(request.user, Permit.objects.filter(pk=pk))
    announce(request, _("Permit for %(rule)s in %(zone)s on %(camera)s ended."), permit)
    return redirect("zones", permit.zone.camera_id)
