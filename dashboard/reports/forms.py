import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import validate_email
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Role, Visitor
from dashboard.cameras.models import Camera
from dashboard.incidents.filters import CameraChoice, DayField, usual_origin
from dashboard.incidents.models import WATCHED, Origin
from dashboard.reports.days import Days
from dashboard.reports.models import Subscription
from dashboard.reports.report import Report
from dashboard.sites.models import Site

MOST_DAYS, MOST_RECIPIENTS = 366, 20
NAMED = re.compile(r"[^<>@;]{0,200}<([^<>]*)>")


class ReportForm(forms.Form):
    """What is left out is the first site, and the days up to today."""

    site: Any = forms.ModelChoiceField(None, required=False, label=_("Site"), empty_label=None)
    camera = CameraChoice(None, required=False, label=_("Camera"), empty_label=_("All cameras"))
    origin = forms.ChoiceField(
        label=_("Origin"), required=False, choices=[(origin, origin.label) for origin in WATCHED]
    )
    first_day = DayField(_("From"))
    last_day = DayField(_("To"))

    def __init__(self, data: Mapping[str, Any], user: Visitor, usual_days: int = 7) -> None:
        super().__init__(dict(data.items()))
        self.sites, self.usual_days = Site.objects.visible_to(user, Role.MANAGER), usual_days
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = self.sites
        cameras = Camera.objects.visible_to(user, Role.MANAGER)
        fields["camera"].queryset = cameras.select_related("site")

    def clean(self) -> None:
        if self.errors:
            return
        data, camera = self.cleaned_data, self.cleaned_data["camera"]
        if not (site := data["site"] or (camera.site if camera else self.sites.first())):
            raise forms.ValidationError(_("There is no site yet."))
        if camera and camera.site != site:
            raise forms.ValidationError({"camera": _("This camera is on another site.")})
        last = min(data["last_day"] or site.today, site.today)
        days = Days(data["first_day"] or Days.ending(last, self.usual_days).first, last)
        if not 0 <= (days.last - days.first).days < MOST_DAYS:
            text = _("Choose from 1 to %(count)d days, beginning no later than today.")
            raise forms.ValidationError(text, params={"count": MOST_DAYS})
        origin = Origin(data["origin"] or usual_origin(Camera.objects.filter(site=site), camera))
        self.report = Report(site, days, origin, camera)
        self.data = self.report.query


class SubscriptionForm(forms.ModelForm):  # type: ignore[type-arg]
    recipients = forms.CharField(
        label=_("E-mail addresses"),
        max_length=4000,
        help_text=_("They need no account, and get the report as PDF, XLSX and CSV."),
    )

    class Meta:
        model = Subscription
        fields = ["site", "recipients", "every", "language"]
        labels = {"site": _("Site"), "every": _("When"), "language": _("Language")}
        help_texts = {"every": _("At 6:00 in the site's time, for the day, week or month before.")}

    def __init__(self, data: Any, user: Visitor) -> None:
        super().__init__(data, initial={"recipients": ""})
        site: Any = self.fields["site"]
        site.queryset, site.empty_label = Site.objects.visible_to(user, Role.MANAGER), None

    def clean_recipients(self) -> list[str]:
        """As a mail program copies them, names and all."""
        pieces = re.split(r"[,;\uff0c\uff1b]", NAMED.sub(r"\1,", self.cleaned_data["recipients"]))
        addresses = list(dict.fromkeys(word for piece in pieces for word in piece.split()))
        for address in addresses:
            try:
                validate_email(address)
            except forms.ValidationError:
                text = _("%(text)s is not an e-mail address.")
                raise forms.ValidationError(text, params={"text": address}) from None
        if not 0 < len(addresses) <= MOST_RECIPIENTS:
            text = _("Give from 1 to %(count)d addresses.")
            raise forms.ValidationError(text, params={"count": MOST_RECIPIENTS})
        return addresses

    def clean(self) -> None:
        super().clean()
        if not settings.SMTP_URL:
            raise forms.ValidationError(_("No mail server is set. Set SITESAFETY_SMTP_URL."))
