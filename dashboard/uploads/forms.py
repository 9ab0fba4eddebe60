from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Role, Visitor
from dashboard.cameras.models import Worker, default_gear
from dashboard.sites.models import Site
from dashboard.uploads.types import MOST_BYTES

TOO_LARGE = _("The file is larger than 1 GB.")


class UploadForm(forms.Form):
    site: Any = forms.ModelChoiceField(None, label=_("Site"), empty_label=None)
    required_gear = forms.MultipleChoiceField(
        label=_("Required gear"),
        required=False,
        initial=default_gear,
        widget=forms.CheckboxSelectMultiple,
    )
    file = forms.FileField(
        label=_("Photos or videos"),
        help_text=_(
            "Each up to 1 GB. Photos up to 120 megapixels; videos up to 4K and 60 minutes. "
            "The file itself is deleted once it is analysed."
        ),
        widget=forms.FileInput({"data-most-bytes": MOST_BYTES, "data-too-large": TOO_LARGE}),
    )

    def __init__(self, data: Any, files: Any, user: Visitor) -> None:
        super().__init__(data, files)
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = Site.objects.visible_to(user, Role.MANAGER)
        fields["required_gear"].choices = Worker.objects.gear_labels().items()

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MOST_BYTES:
            raise forms.ValidationError(TOO_LARGE)
        return self.cleaned_data["file"]
