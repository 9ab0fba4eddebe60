from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, ProtectedError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from dashboard.accounts.decorators import admin_required, manager_required, system_admin_required
from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.audit import log
from dashboard.sites.forms import ShiftFormSet, SiteForm
from dashboard.sites.models import Site


def find(request: HttpRequest, pk: int, role: Role) -> Site:
    return get_object_or_404(Site.objects.visible_to(request.user, role), pk=pk)


@manager_required
def site_list(request: HttpRequest) -> HttpResponse:
    sites = Site.objects.visible_to(request.user, Role.MANAGER).order_by("name")
    context = {
        "sites": sites.annotate(camera_count=Count("cameras")).prefetch_related("shifts"),
        "administered": Site.objects.visible_to(request.user, Role.ADMIN),
    }
    return render(request, "sites/list.html", context)


@admin_required
def site_edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    if pk is None and not request.user.is_superuser:
        raise PermissionDenied
    site = Site() if pk is None else find(request, pk, Role.ADMIN)
    before, title = (
        (site.settings(), _("Edit %(name)s") % {"name": site}) if site.pk else ({}, _("Add a site"))
    )
    form = SiteForm(posted(request), site, request.user)
    shifts = ShiftFormSet(posted(request), instance=site)
    if not (form.is_valid() & shifts.is_valid()):
        return render(request, "sites/edit.html", {"form": form, "shifts": shifts, "title": title})
    with transaction.atomic():
        form.save()
        shifts.save()
        log.record_change(request.user, site, f"Site {site}", before, site.settings())
    messages.success(request, _("Saved %(name)s.") % {"name": site})
    return redirect("sites")


@system_admin_required
def site_remove(request: HttpRequest, pk: int) -> HttpResponse:
    site = find(request, pk, Role.ADMIN)
    if request.method != "POST":
        warning = _("Its shifts and everyone's roles on it are removed with it.")
        return render(
            request, "remove.html", {"thing": site, "warning": warning, "back": reverse("sites")}
        )
    try:
        with transaction.atomic():
            log.record_change(request.user, site, f"Site {site}", site.settings(), {})
            site.delete()
        messages.success(request, _("Removed %(name)s.") % {"name": site})
    except ProtectedError:
        text = _("%(name)s still has cameras, uploads or incidents, so it stays.")
        messages.error(request, text % {"name": site})
    return redirect("sites")
