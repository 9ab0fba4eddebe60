"""Sites and cameras."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Status

from dashboard.accounts.models import Role
from dashboard.api import schemas
from dashboard.api.access import as_typed, checked, find, need
from dashboard.cameras.forms import CameraForm, remove_camera
from dashboard.cameras.models import Camera
from dashboard.sites.models import Site

router = Router(tags=["Cameras"])


@router.get("/sites", response=list[schemas.SiteOut])
def list_sites(request: HttpRequest) -> Any:
    return Site.objects.visible_to(request.user).prefetch_related("shifts")


@router.get("/cameras", response=list[schemas.CameraOut])
def list_cameras(request: HttpRequest, site: int | None = None) -> Any:
    return Camera.objects.visible_to(request.user).with_state().filter(**as_typed({"site": site}))


@router.get("/cameras/{int:id}", response=schemas.CameraOut)
def get_camera(request: HttpRequest, id: int) -> Camera:
    return find(request, Camera.objects.with_state(), id, Role.SUPERVISOR)


def save_camera(request: HttpRequest, camera: Camera, change: schemas.CameraChange) -> Camera:
    fields = {**CameraForm(None, camera, request.user).initial, **as_typed(change.dict())}
    if change.address:
        fields.pop("make", None)
    return get_camera(request, checked(CameraForm(fields, camera, request.user)).save().pk)


@router.post("/cameras", response={201: schemas.CameraOut})
def add_camera(request: HttpRequest, camera: schemas.CameraIn) -> Any:
    """For admins. The address and the password are never given back."""
    need(request, Role.ADMIN)
    return Status(201, save_camera(request, Camera(), camera))


@router.patch("/cameras/{int:id}", response=schemas.CameraOut)
def change_camera(request: HttpRequest, id: int, change: schemas.CameraChange) -> Camera:
    """For admins."""
    return save_camera(request, find(request, Camera.objects.all(), id, Role.ADMIN), change)


@router.delete("/cameras/{int:id}", response={204: None})
def delete_camera(request: HttpRequest, id: int) -> None:
    """For admins. Its incidents are kept."""
    remove_camera(request.user, find(request, Camera.objects.all(), id, Role.ADMIN))
