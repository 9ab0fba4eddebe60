from datetime import timedelta

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Visitor
from dashboard.incidents import handling, mutes
from dashboard.incidents.models import (
    NOTE_LENGTH,
    Incident,
    Review,
)

MUTE_LENGTHS = {15: _("15 minutes"), 60: _("1 hour"), 240: _("4 hours"), 480: _("8 hours")}


class HandlingForm(forms.Form):
    """Names each incident, so that none is handled that its person has not seen."""

    action = forms.ChoiceField(
        choices=[(name, name) for name in ("acknowledge", "resolve", "confirm", "reject", "mute")]
    )
    note = forms.CharField(max_length=NOTE_LENGTH, required=False)
    minutes = forms.TypedChoiceField(coerce=int, choices=MUTE_LENGTHS, required=False)

    def __init__(self, data: QueryDict, user: Visitor) -> None:
        super().__init__(data)
        self.name = user.get_username()
        # In one order for all, so that two who act on the same group cannot deadlock.
        incidents = Incident.objects.visible_to(user).order_by("pk")
        self.fields["incident"] = forms.ModelMultipleChoiceField(incidents)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("action") == "mute" and (
            not data.get("minutes") or any(i.is_urgent for i in data.get("incident", ()))
        ):
            raise forms.ValidationError(_("A mute needs a length, and a fall cannot be muted."))

    def save(self) -> list[Incident]:
        action, note = self.cleaned_data["action"], self.cleaned_data["note"]
        incidents = list(self.cleaned_data["incident"])
        if action == "mute":
            mutes.mute(incidents, self.name, timedelta(minutes=self.cleaned_data["minutes"]))
        for incident in incidents:
            match action:
                case "acknowledge":
                    handling.acknowledge(incident, self.name)
                case "resolve":
                    handling.resolve(incident, self.name, note)
                case "confirm":
                    handling.review(incident, self.name, Review.CONFIRMED, note)
                case "reject":
                    handling.review(incident, self.name, Review.FALSE, note)
        return incidents
