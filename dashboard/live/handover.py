from django import forms
from django.db import transaction
from django.utils import timezone

from dashboard.audit import log
from dashboard.incidents.signals import wall_changed
from dashboard.live.models import HANDOVER_LENGTH, Handover
from dashboard.sites.models import Site


class LinesField(forms.CharField):
    """Browsers count a line's end as one character, and send two."""

    def to_python(self, value: str | None) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class HandoverForm(forms.Form):
    text = LinesField(max_length=HANDOVER_LENGTH, required=False)
    version = forms.IntegerField(min_value=0, max_value=2**31 - 2)


@transaction.atomic
def write(site: Site, name: str, text: str, version: int) -> bool:
    """False if someone else has written since `version` was read, so that neither text is lost."""
    note, _ = Handover.objects.get_or_create(site=site)
    row = Handover.objects.filter(site=site, version=version)
    if not row.update(text=text, author=name, at=timezone.now(), version=version + 1):
        return False
    log.record_change(name, site, str(note), {"Text": note.text}, {"Text": text})
    wall_changed()
    return True
