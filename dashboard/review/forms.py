from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Role, Visitor
from dashboard.incidents import handling
from dashboard.incidents.models import NOTE_LENGTH, Incident, Review, Status


class DecisionForm(forms.Form):
    """Names each incident, so that none is judged that its reviewer has not been shown."""

    review = forms.TypedChoiceField(choices=Review, coerce=Review)
    note = forms.CharField(max_length=NOTE_LENGTH, required=False)
    incident: Any = forms.ModelMultipleChoiceField(
        None, error_messages={"required": _("Tick the incidents first.")}
    )

    def __init__(self, data: Any, user: Visitor) -> None:
        super().__init__(data)
        self.name = user.get_username()
        incident: Any = self.fields["incident"]
        incident.queryset = Incident.objects.visible_to(user, Role.MANAGER)

    def save(self) -> tuple[list[Incident], int]:
        """Those that changed, and how many did not. An open fall is never closed as one of many."""
        chosen, outcome = list(self.cleaned_data["incident"]), self.cleaned_data["review"]
        changed = [
            incident
            for incident in chosen
            if not (chosen[1:] and incident.is_urgent and incident.status != Status.RESOLVED)
            and handling.judge(incident, self.name, outcome, self.cleaned_data["note"])
        ]
        return changed, len(chosen) - len(changed)
