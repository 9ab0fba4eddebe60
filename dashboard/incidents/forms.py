from django import forms
from django.db.models import Q
from django.http import QueryDict

from dashboard.accounts.models import Visitor
from dashboard.cameras.models import Camera
from dashboard.incidents.models import KIND_CHOICES, IncidentQuerySet, Origin, Status
from dashboard.sites.models import Site


class CameraChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Camera) -> str:
        return f"{obj} ({obj.site})"


class IncidentFilter(forms.Form):
    kind = forms.ChoiceField(required=False, choices=[("", "All kinds"), *KIND_CHOICES])
    status = forms.ChoiceField(required=False, choices=[("", "Any status"), *Status.choices])

    trials = forms.BooleanField(
        label="Show",
        required=False,
        widget=forms.Select(choices=[("", "No trials"), ("1", "Only trials")]),
    )

    def __init__(self, data: QueryDict, user: Visitor) -> None:
        super().__init__(data)
        sites, cameras = Site.objects.visible_to(user), Camera.objects.visible_to(user)
        self.fields["camera"] = CameraChoice(
            cameras.select_related("site"), required=False, empty_label="All cameras"
        )
        self.fields["site"] = forms.ModelChoiceField(sites, required=False, empty_label="All sites")
        self.order_fields(["site", "camera"])

    def apply(self, incidents: IncidentQuerySet) -> IncidentQuerySet:
        if not self.is_valid():
            return incidents.none()
        wanted = {name: value for name, value in self.cleaned_data.items() if value}
        trials = Q(origin=Origin.TRIAL)
        return incidents.filter(trials if wanted.pop("trials", False) else ~trials, **wanted)
