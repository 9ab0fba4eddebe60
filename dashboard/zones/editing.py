"""Changes to zones, with all that must follow from them."""

from typing import Any

from django.db import transaction

from dashboard.audit import log
from dashboard.zones.forms import ZoneForm
from dashboard.zones.models import Zone
from detector.rules import ZoneKind


def note(user: object, zone: Zone, before: log.Settings, after: log.Settings) -> bool:
    return log.record_change(user, zone.camera.site, f"Zone {zone} on {zone.camera}", before, after)


@transaction.atomic
def save(user: object, form: ZoneForm, periods: Any, before: log.Settings) -> None:
    zone = form.save()
    if zone.kind == ZoneKind.MASK:
        zone.periods.all().delete()
        zone.camera.ask_for_still()  # which withdraws the old one
    else:
        periods.save()
    zone.permits.running().exclude(kind__in=zone.permissible).delete()
    if note(user, zone, before, zone.settings()):
        zone.version += 1
        zone.save(update_fields=["version"])


@transaction.atomic
def remove(user: object, zone: Zone) -> None:
    note(user, zone, zone.settings(), {})
    zone.delete()
