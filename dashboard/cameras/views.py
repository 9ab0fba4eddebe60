from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from dashboard.accounts.decorators import admin_required
from dashboard.cameras.forms import CameraForm
from dashboard.cameras.models import Camera


@admin_required
def camera_list(request: HttpRequest) -> HttpResponse:
    cameras = Camera.objects.visible_to(request.user).with_state()
    return render(request, "cameras/list.html", {"cameras": cameras})


@admin_required
def camera_edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    camera = (
        Camera()
        if pk is None
        else get_object_or_404(Camera.objects.visible_to(request.user), pk=pk)
    )
    title = f"Edit {camera}" if camera.pk else "Add a camera"
    form = CameraForm(request.POST if request.method == "POST" else None, camera)
    if not form.is_valid():
        return render(request, "cameras/edit.html", {"form": form, "title": title})
    camera.save_settings()
    messages.success(request, f"Saved {camera}.")
    return redirect("live" if pk is None else "cameras")


@admin_required
def camera_remove(request: HttpRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera.objects.visible_to(request.user), pk=pk)
    if request.method != "POST":
        return render(request, "cameras/remove.html", {"camera": camera})
    camera.delete()
    messages.success(request, f"Removed {camera}. Its incidents are kept.")
    return redirect("cameras")
