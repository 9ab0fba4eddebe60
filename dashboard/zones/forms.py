from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from dashboard.accounts.names import is_taken
from dashboard.cameras.models import Worker
from dashboard.sites.forms import periods_of
from dashboard.zones import outlines
from dashboard.zones.models import Permit, Zone, ZonePeriod
from detector.rules import ZoneKind

MOST_ZONES = 32
LONGEST_PERMIT = timedelta(days=31)
# The fields that each kind of zone has. The page hides the others, and they are dropped.
FIELDS_OF = {
    ZoneKind.GEAR: {"required_gear", "is_trial", "shifts"},
    ZoneKind.KEEP_OUT: {"is_trial", "shifts"},
    ZoneKind.IGNORE: {"ignores_falls", "shifts"},
    ZoneKind.MASK: set(),
}


class ZoneForm(forms.ModelForm):  # type: ignore[type-arg]
    outline = forms.CharField(
        label="Corners",
        max_length=2000,
        help_text="In percent across and down.",
        error_messages={"required": "Draw the zone on the picture."},
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    required_gear = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    class Meta:
        model = Zone
        fields = ["name", "kind", "required_gear", "ignores_falls", "is_trial", "outline", "shifts"]
        labels = {
            "ignores_falls": "Ignore falls here too",
            "is_trial": "Run as a trial",
            "shifts": "During",
        }
        help_texts = {
            "ignores_falls": "A real fall here will raise no alarm.",
            "is_trial": "It records what it would have raised, and alerts nobody.",
        }
        widgets = {"kind": forms.RadioSelect, "shifts": forms.CheckboxSelectMultiple}

    def __init__(self, data: Any, instance: Zone) -> None:
        super().__init__(data, instance=instance, initial={"outline": instance.points})
        fields: dict[str, Any] = self.fields
        fields["required_gear"].choices = Worker.objects.gear_labels().items()
        fields["shifts"].queryset = instance.camera.site.shifts.all()

    def clean_name(self) -> str:
        if is_taken(
            name := self.cleaned_data["name"], self.instance.camera.zones.all(), self.instance.pk
        ):
            raise forms.ValidationError("This camera already has a zone with this name.")
        return name

    def clean_outline(self) -> list[list[float]]:
        return [[*corner] for corner in outlines.parse(self.cleaned_data["outline"])]

    def clean(self) -> None:
        super().clean()
        if not self.instance.pk and self.instance.camera.zones.count() >= MOST_ZONES:
            raise forms.ValidationError(f"A camera has at most {MOST_ZONES} zones.")
        if kind := self.cleaned_data.get("kind"):
            unset = {"required_gear": [], "is_trial": False, "ignores_falls": False, "shifts": []}
            self.cleaned_data |= {name: unset[name] for name in unset.keys() - FIELDS_OF[kind]}
            if kind == ZoneKind.GEAR and not self.cleaned_data.get("required_gear"):
                self.add_error("required_gear", "Choose what people must wear here.")


PeriodFormSet = periods_of(Zone, ZonePeriod)


class PermitForm(forms.ModelForm):  # type: ignore[type-arg]
    """To be used with the site's time zone active."""

    kind = forms.ChoiceField(label="Suspend the rule on")

    class Meta:
        model = Permit
        fields = ["kind", "until", "reason"]
        widgets = {"until": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")}

    def __init__(self, data: Any, instance: Permit) -> None:
        super().__init__(
            data, instance=instance, initial={"until": timezone.now() + timedelta(hours=2)}
        )
        fields: dict[str, Any] = self.fields
        fields["kind"].choices = [(kind.value, kind.label) for kind in instance.zone.permissible]
        fields[
            "until"
        ].help_text = f"In {instance.zone.camera.site.time_zone} time. It ends by itself."

    def clean_until(self) -> datetime:
        if not timedelta() < self.cleaned_data["until"] - timezone.now() <= LONGEST_PERMIT:
            raise forms.ValidationError(f"Choose a time in the next {LONGEST_PERMIT.days} days.")
        return self.cleaned_data["until"]
