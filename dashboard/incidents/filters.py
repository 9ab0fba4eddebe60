"""The filter that the list, the review queue, the exports and the API share."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Role, Visitor
from dashboard.cameras.models import Camera
from dashboard.incidents import paging
from dashboard.incidents.models import (
    KIND_LABELS,
    Incident,
    IncidentQuerySet,
    Origin,
    Review,
    Status,
)
from dashboard.sites.models import Shift, Site
from dashboard.zones.models import Zone
from detector.rules import ZoneKind

FURTHEST_FROM_UTC = timedelta(hours=14)


class LongSelect(forms.Select):
    """Django renders two templates for each option, which is most of a page's time with 200 cameras."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        options = ((key, " selected" * (str(key) in chosen), label) for key, label in self.choices)
        inner = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), inner)


class CameraChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    widget = LongSelect

    def label_from_instance(self, obj: Camera) -> str:
        return f"{obj} ({obj.site})"


class DayField(forms.DateField):
    default_validators = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 1, 1))]

    def __init__(self, label: Any) -> None:
        widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
        super().__init__(label=label, required=False, input_formats=["%Y-%m-%d"], widget=widget)


def choice(label: Any, anything: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": anything, **dict(choices)})


def usual_origin(cameras: QuerySet[Camera], chosen: Camera | None) -> Origin:
    """Live, unless the demo is all that there is to see."""
    kinds = (
        {chosen.is_demo} if chosen else set(cameras.order_by().values_list("is_demo", flat=True))
    )
    return Origin.DEMO if kinds == {True} else Origin.LIVE


def on_days(incidents: IncidentQuerySet, first: date | None, last: date | None) -> IncidentQuerySet:
    """The bounds on `raised_at` change nothing but let the database use its indexes."""
    if first:
        earliest = datetime.combine(first, time.min, UTC) - FURTHEST_FROM_UTC
        incidents = incidents.filter(day__gte=first, raised_at__gte=earliest)
    if last:
        latest = datetime.combine(last, time.max, UTC) + FURTHEST_FROM_UTC
        incidents = incidents.filter(day__lte=last, raised_at__lte=latest)
    return incidents


class IncidentFilter(forms.Form):
    site: Any = forms.ModelChoiceField(
        None, required=False, label=_("Site"), empty_label=_("All sites")
    )
    camera = CameraChoice(None, required=False, label=_("Camera"), empty_label=_("All cameras"))
    # By name, which an incident keeps when its zone or shift is gone.
    zone = forms.CharField(label=_("Zone"), required=False, widget=LongSelect)
    kind = choice(_("Kind"), _("All kinds"), KIND_LABELS)
    shift = forms.CharField(label=_("Shift"), required=False, widget=forms.Select)
    status = choice(_("Status"), _("Any status"), Status.choices)
    review = choice(_("Review"), _("Any review"), Review.choices)
    origin = forms.ChoiceField(label=_("Origin"), required=False, choices=Origin)
    held = forms.BooleanField(
        label=_("Hold"),
        required=False,
        widget=forms.Select(choices=[("", _("Held or not")), ("1", _("On hold"))]),
    )
    first_day = DayField(_("From"))
    last_day = DayField(_("To"))
    cursor = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: Mapping[str, Any], user: Visitor, role: Role = Role.SUPERVISOR
    ) -> None:
        super().__init__(dict(data.items()))
        self.visible = Incident.objects.visible_to(user, role)
        self.sites = Site.objects.visible_to(user, role)
        self.cameras = Camera.objects.visible_to(user, role)
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = self.sites
        fields["camera"].queryset = self.cameras.select_related("site")

    def offer_names(self) -> None:
        """For the forms that are shown."""
        places = [ZoneKind.GEAR, ZoneKind.KEEP_OUT]
        for name, anything, rows in (
            ("zone", _("All zones"), Zone.objects.filter(camera__in=self.cameras, kind__in=places)),
            ("shift", _("All shifts"), Shift.objects.filter(site__in=self.sites)),
        ):
            names = {*rows.values_list("name", flat=True), self.data.get(name, "")} - {""}
            self.fields[name].widget.choices = [("", anything), *((n, n) for n in sorted(names))]

    def clean_cursor(self) -> str:
        paging.after(self.visible, self.cleaned_data["cursor"])
        return self.cleaned_data["cursor"]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("first_day") and data.get("last_day") and data["last_day"] < data["first_day"]:
            self.add_error("last_day", _("The last day is before the first."))
        if data.get("origin") == "":
            data["origin"] = usual_origin(self.cameras, data.get("camera"))
            self.data = {**self.data, "origin": data["origin"]}

    @property
    def incidents(self) -> IncidentQuerySet:
        if not self.is_valid():
            return self.visible.none()
        data = self.cleaned_data
        exact = ("site", "camera", "zone", "kind", "shift", "status", "review", "origin")
        found = self.visible.filter(**{name: data[name] for name in exact if data[name]})
        found = found.filter(held_at__isnull=False) if data["held"] else found
        return on_days(found, data["first_day"], data["last_day"])

    def page(self, size: int) -> paging.Page:
        incidents = self.incidents.defer("trace").prefetch_related("site")
        return paging.page_of(incidents, self.cleaned_data.get("cursor"), size)
