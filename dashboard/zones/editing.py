"""Changes to zones, with all that must follow from them."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from dashboard.audit import log
from dashboard.zones.forms import ZoneForm
from dashboard.zones.models import Permit, PermitQuerySet, Zone
from detector.rules import ZoneKind


def note(user: object, zone: Zone, before: log.Settings, after: log.Settings) -> bool:
    return log.record_change(user, zone.camera.site, f"Zone {zone} on {zone.camera}", before, after)


@transaction.atomic
def end_permits(user: object, permits: PermitQuerySet) -> None:
    for permit in permits.running():
        log.record_change(user, permit.zone.camera.site, str(permit), permit.settings(), {})
    permits.running().update(until=timezone.now())


@transaction.atomic
def issue(user: object, permit: Permit) -> None:
    """It replaces a running one for the same rule, so that ending it restores the rule."""
    end_permits(user, Permit.objects.filter(zone=permit.zone, kind=permit.kind))
    permit.save()
    log.record_change(user, permit.zone.camera.site, str(permit), {}, permit.settings())


@transaction.atomic
def save(user: object, form: ZoneForm, periods: Any, before: log.Settings) -> None:
    zone = form.save()
    if zone.kind == ZoneKind.MASK:
        zone.periods.all().delete()
        zone.camera.ask_for_still()  # which withdraws the old one
    else:
        periods.save()
    end_permits(user, Permit.objects.filter(zone=zone).exclude(kind__in=zone.permissible))
    if note(user, zone, before, zone.settings()):
        zone.version += 1
        zone.save(update_fields=["version"])


@transaction.atomic
def remove(user: object, zone: Zone) -> None:
    note(user, zone, zone.settings(), {})
    zone.delete()
