import re
from functools import cache
from ipaddress import ip_network
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Visitor
from dashboard.accounts.names import folded, is_taken
from dashboard.sites.models import Scheduled, Shift, Site, Weekly
from dashboard.sites.periods import DAYS

MOST_PERIODS = 20


@cache
def time_zones() -> list[tuple[str, str]]:
    names = sorted(name for name in available_timezones() if "/" in name or name == "UTC")
    return [(name, name.replace("_", " ")) for name in names]


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [("", _("Choose one")), *time_zones()],
        help_text=_("Shifts, schedules and permits go by it."),
    )

    class Meta:
        model = Site
        fields = [
            "name",
            "time_zone",
            "blur_faces",
            "trains_on_faces",
            "keep_pictures_days",
            "keep_statistics_days",
            "camera_networks",
        ]
        labels = {
            "name": _("Name"),
            "blur_faces": _("Blur faces"),
            "trains_on_faces": _("Keep unblurred frames for training"),
            "camera_networks": _("Camera networks"),
            "keep_pictures_days": _("Days to keep pictures"),
            "keep_statistics_days": _("Days to keep statistics"),
        }
        help_texts = {
            "blur_faces": _(
                "In live pictures, stills and snapshots. Stored snapshots stay as they are."
            ),
            "trains_on_faces": _(
                "One of each incident, which site managers can export. Training for helmets needs them. "
                "Turning this off deletes them."
            ),
            "keep_pictures_days": _("Older snapshots are deleted for good. Their incidents stay."),
            "keep_statistics_days": _("Older incidents and figures are deleted for good."),
            "camera_networks": _(
                "Such as 10.20.0.0/16, one to a line. If any are given, this site's "
                "cameras may be nowhere else. Only a system admin can change them."
            ),
        }
        widgets = {"camera_networks": forms.Textarea({"rows": 2, "maxlength": 4000})}

    def __init__(self, data: Any, instance: Site, user: Visitor) -> None:
        super().__init__(data, instance=instance)
        self.fields["camera_networks"].disabled = not user.is_superuser

    def clean_name(self) -> str:
        if is_taken(name := self.cleaned_data["name"], Site.objects.all(), self.instance.pk):
            raise forms.ValidationError(_("A site with this name already exists."))
        return name

    def clean_keep_statistics_days(self) -> int:
        days = self.cleaned_data["keep_statistics_days"]
        if days < self.cleaned_data.get("keep_pictures_days", 0):
            raise forms.ValidationError(_("Statistics must be kept at least as long as pictures."))
        return days

    def clean_camera_networks(self) -> str:
        networks = []
        for text in re.findall(r"[^\s,;]+", self.cleaned_data["camera_networks"]):
            try:
                networks.append(str(ip_network(text, strict=False)))
            except ValueError:
                raise forms.ValidationError(
                    _("%(text)s is not a network like 10.20.0.0/16."), params={"text": text}
                ) from None
        return "\n".join(networks)


class WeeklyForm(forms.ModelForm):  # type: ignore[type-arg]
    days = forms.TypedMultipleChoiceField(
        label=_("Days"),
        coerce=int,
        choices=list(enumerate(map(_, DAYS))),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose the days on which it starts.")},
    )
    start = forms.TimeField(label=_("From"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    end = forms.TimeField(label=_("To"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))


def periods_of(owner: type[Scheduled], period: type[Weekly]) -> Any:
    return forms.inlineformset_factory(
        owner,
        period,
        WeeklyForm,
        fields=["days", "start", "end"],
        extra=0,
        max_num=MOST_PERIODS,
        validate_max=True,
    )


def raise_if_in_use(shift: Shift, name: str) -> None:
    if zone := shift.zones.first():
        raise forms.ValidationError(
            _("The shift %(shift)s is in the schedule of %(zone)s on %(camera)s."),
            params={"shift": name, "zone": zone, "camera": zone.camera},
        )
    if contact := shift.contacts.first():
        raise forms.ValidationError(
            _("The shift %(shift)s is in the schedule of %(contact)s."),
            params={"shift": name, "contact": contact},
        )


class BaseShiftFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        names = {shift.pk: shift.name for shift in self.get_queryset()}
        for form in self.forms:
            shift, key = form.instance, form.instance.pk or form.prefix
            names[key] = (
                "" if form.cleaned_data.get("DELETE") else form.cleaned_data.get("name", "")
            )
            # What lost its only shift would hold around the clock.
            if shift.pk and form.cleaned_data.get("DELETE"):
                raise_if_in_use(shift, form.initial["name"])
        kept = [folded(name) for name in names.values() if name]
        if len(set(kept)) < len(kept):
            raise forms.ValidationError(_("The site has another shift with this name."))


ShiftFormSet = forms.inlineformset_factory(
    Site,
    Shift,
    WeeklyForm,
    BaseShiftFormSet,
    fields=["name", "days", "start", "end"],
    labels={"name": _("Shift")},  # type: ignore[dict-item]
    extra=0,
    max_num=MOST_PERIODS,
    validate_max=True,
)
