from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.names import is_taken
from dashboard.cameras.models import Worker
from dashboard.sites.forms import periods_of
from dashboard.wording import translated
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
        label=_("Corners"),
        max_length=2000,
        help_text=_("In percent across and down."),
        error_messages={"required": _("Draw the zone on the picture.")},
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    required_gear = forms.MultipleChoiceField(
        label=_("Required gear"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Zone
        fields = ["name", "kind", "required_gear", "ignores_falls", "is_trial", "outline", "shifts"]
        labels = {
            "name": _("Name"),
            "kind": _("Kind"),
            "ignores_falls": _("Ignore falls here too"),
            "is_trial": _("Run as a trial"),
            "shifts": _("During"),
        }
        help_texts = {
            "ignores_falls": _("A real fall here will raise no alarm."),
            "is_trial": _("It records what it would have raised, and alerts nobody."),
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
            raise forms.ValidationError(_("This camera already has a zone with this name."))
        return name

    def clean_outline(self) -> list[list[float]]:
        return [[*corner] for corner in outlines.parse(self.cleaned_data["outline"])]

    def clean(self) -> None:
        super().clean()
        if not self.instance.pk and self.instance.camera.zones.count() >= MOST_ZONES:
            raise forms.ValidationError(
                _("A camera has at most %(count)d zones."), params={"count": MOST_ZONES}
            )
        if kind := self.cleaned_data.get("kind"):
            unset = {"required_gear": [], "is_trial": False, "ignores_falls": False, "shifts": []}
            self.cleaned_data |= {name: unset[name] for name in unset.keys() - FIELDS_OF[kind]}
            if kind == ZoneKind.GEAR and not self.cleaned_data.get("required_gear"):
                self.add_error("required_gear", _("Choose what people must wear here."))


PeriodFormSet = periods_of(Zone, ZonePeriod)


class PermitForm(forms.ModelForm):  # type: ignore[type-arg]
    """To be used with the site's time zone active."""

    kind = forms.ChoiceField(label=_("Suspend the rule on"))

    class Meta:
        model = Permit
        fields = ["kind", "until", "reason"]
        labels = {"until": _("Until"), "reason": _("Reason")}
        widgets = {"until": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")}

    def __init__(self, data: Any, instance: Permit) -> None:
        super().__init__(
            data, instance=instance, initial={"until": timezone.now() + timedelta(hours=2)}
        )
        fields: dict[str, Any] = self.fields
        fields["kind"].choices = [
            (kind.value, translated(kind.label)) for kind in instance.zone.permissible
        ]
        text = _("In %(zone)s time. It ends by itself.")
        fields["until"].help_text = text % {"zone": instance.zone.camera.site.time_zone}

    def clean_until(self) -> datetime:
        if not timedelta() < self.cleaned_data["until"] - timezone.now() <= LONGEST_PERMIT:
            raise forms.ValidationError(
                _("Choose a time in the next %(count)d days."),
                params={"count": LONGEST_PERMIT.days},
            )
        return self.cleaned_data["until"]
