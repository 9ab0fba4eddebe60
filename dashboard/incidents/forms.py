from django import forms
from django.http import QueryDict

from dashboard.accounts.models import Visitor
from dashboard.cameras.models import Camera
from dashboard.incidents.models import KIND_CHOICES, IncidentQuerySet, Status


class IncidentFilter(forms.Form):
    kind = forms.ChoiceField(required=False, choices=[("", "All kinds"), *KIND_CHOICES])
    status = forms.ChoiceField(required=False, choices=[("", "Any status"), *Status.choices])

    field_order = ["camera", "kind", "status"]

    def __init__(self, data: QueryDict, user: Visitor) -> None:
        super().__init__(data)
        cameras = Camera.objects.visible_to(user)
        self.fields["camera"] = forms.ModelChoiceField(
            cameras, required=False, empty_label="All cameras"
        )

    def apply(self, incidents: IncidentQuerySet) -> IncidentQuerySet:
        if not self.is_valid():
            return incidents.none()
        return incidents.filter(
            **{name: value for name, value in self.cleaned_data.items() if value}
        )
