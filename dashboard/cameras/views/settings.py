"""Listing, adding, editing and removing cameras."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import admin_required, manager_required
from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras import paths, probes
from dashboard.cameras.forms import CONNECTION, CameraForm, remove_camera
from dashboard.cameras.models import Camera
from dashboard.sites.models import Site


def find(request: HttpRequest, pk: int, role: Role) -> Camera:
    cameras = Camera.objects.visible_to(request.user, role).with_state()
    return get_object_or_404(cameras.select_related("site"), pk=pk)


def form_for(request: HttpRequest, pk: int | None) -> CameraForm:
    camera = Camera() if pk is None else find(request, pk, Role.ADMIN)
    return CameraForm(posted(request), camera, request.user)


@manager_required
def camera_list(request: HttpRequest) -> HttpResponse:
    cameras = Camera.objects.visible_to(request.user, Role.MANAGER).with_state()
    context = {
        "cameras": cameras.select_related("site").prefetch_related("zones"),
        "administered": set(Site.objects.visible_to(request.user, Role.ADMIN)),
    }
    return render(request, "cameras/list.html", context)


@admin_required
@never_cache
def camera_edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    form = form_for(request, pk)
    title = _("Edit %(name)s") % {"name": form.instance} if pk else _("Add a camera")
    if not form.is_valid():
        form.forget_secrets()
        if not pk:  # the next camera is mostly like the last
            form.initial.update(
                {name: request.GET[name] for name in ("site", "make") if name in request.GET}
            )
        return render(request, "cameras/edit.html", {"form": form, "title": title})
    camera = form.save()
    messages.success(request, _("Saved %(name)s.") % {"name": camera})
    if "another" in request.POST:
        like = {"site": camera.site_id, "make": form.cleaned_data["make"]}
        return redirect(reverse("camera-add", query=like))
    return redirect("live" if pk is None else "cameras")


@admin_required
@require_POST
def camera_check(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The form's errors, so that the page can keep what was typed. With `test`, also a test."""
    form, testing = form_for(request, pk), "test" in request.POST
    errors = {
        name: list(found)
        for name, found in form.errors.items()
        if name in CONNECTION or not testing
    }
    if errors or not testing:
        return JsonResponse({"errors": errors})
    shown = paths.shown(form.source.location, password=form.source.password)
    log.record(request.user, form.instance.site, Action.TESTED, f"Address {shown}")
    return JsonResponse(
        {"errors": {}, "probe": probes.outcome(probes.ask(form.instance, form.source))}
    )


@admin_required
def camera_remove(request: HttpRequest, pk: int) -> HttpResponse:
    camera = find(request, pk, Role.ADMIN)
    if request.method != "POST":
        warning = _(
            "It will no longer be watched, for falls either. Its zones go; its incidents are kept."
        )
        return render(
            request,
            "remove.html",
            {"thing": camera, "warning": warning, "back": reverse("cameras")},
        )
    remove_camera(request.user, camera)
    messages.success(request, _("Removed %(name)s. Its incidents are kept.") % {"name": camera})
    return redirect("cameras")


@admin_required
def make_paths(request: HttpRequest) -> HttpResponse:
    make, channel = request.GET.get("make"), request.GET.get("channel", "")
    number = int(channel) if channel.isdecimal() and len(channel) < 4 else 1
    return JsonResponse({"paths": paths.paths_of(make, number) if make in paths.MAKES else []})


def camera_context(request: HttpRequest, camera: Camera) -> dict[str, object]:
    """For the pages that are tabs of one camera."""
    may_edit = Camera.objects.visible_to(request.user, Role.ADMIN).filter(pk=camera.pk).exists()
    return {"camera": camera, "may_edit": may_edit}
