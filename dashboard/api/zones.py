from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja import Router, Status

from dashboard.accounts.models import Role
from dashboard.api import schemas
from dashboard.api.access import as_typed, checked, find, need
from dashboard.cameras.models import Camera
from dashboard.zones import editing, outlines
from dashboard.zones.forms import PeriodFormSet, ZoneForm
from dashboard.zones.models import Zone

router = Router(tags=["Zones"])


@router.get("/zones", response=list[schemas.ZoneOut])
def list_zones(request: HttpRequest, camera: int | None = None) -> Any:
    """For managers."""
    need(request, Role.MANAGER)
    zones = Zone.objects.visible_to(request.user, Role.MANAGER)
    return zones.filter(**as_typed({"camera": camera})).prefetch_related("shifts", "periods")


@router.get("/zones/{int:id}", response=schemas.ZoneOut)
def get_zone(request: HttpRequest, id: int) -> Zone:
    """For managers."""
    return find(request, Zone.objects.all(), id, Role.MANAGER)


def periods_form(zone: Zone, wanted: list[schemas.Period] | None) -> Any:
    """As the page would send it: the old periods ticked for removal, then the new ones."""
    old = list(zone.periods.all()) if zone.pk and wanted is not None else []
    rows = [{"id": period.pk, "DELETE": True} for period in old] + [p.dict() for p in wanted or ()]
    data = {f"periods-{n}-{name}": row[name] for n, row in enumerate(rows) for name in row}
    data |= {"periods-TOTAL_FORMS": len(rows), "periods-INITIAL_FORMS": len(old)}
    if not (periods := PeriodFormSet(data, instance=zone)).is_valid():
        raise ValidationError({"periods": "Each needs one or more days from 0 to 6."})
    return periods


def save_zone(request: HttpRequest, zone: Zone, change: schemas.ZoneChange) -> Zone:
    before = zone.settings() if zone.pk else {}
    fields = {**ZoneForm(None, zone).initial, **as_typed(change.dict())}
    fields["outline"] = outlines.as_text(zone.outline if change.outline is None else change.outline)
    form = checked(ZoneForm(fields, zone))
    editing.save(request.user, form, periods_form(zone, change.periods), before)
    return zone


@router.post("/zones", response={201: schemas.ZoneOut})
def add_zone(request: HttpRequest, zone: schemas.ZoneIn) -> Any:
    """For admins. With no shifts and no periods, it always holds."""
    camera = find(request, Camera.objects.all(), zone.camera, Role.ADMIN)
    return Status(201, save_zone(request, Zone(camera=camera), zone))


@router.patch("/zones/{int:id}", response=schemas.ZoneOut)
def change_zone(request: HttpRequest, id: int, change: schemas.ZoneChange) -> Zone:
    """For admins."""
    return save_zone(request, find(request, Zone.objects.all(), id, Role.ADMIN), change)


@router.delete("/zones/{int:id}", response={204: None})
def delete_zone(request: HttpRequest, id: int) -> None:
    """For admins."""
    editing.remove(request.user, find(request, Zone.objects.all(), id, Role.ADMIN))
