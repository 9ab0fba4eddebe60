from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.names import is_taken
from dashboard.cameras import encryption
from dashboard.notifications import services
from dashboard.notifications.models import TOPICS, Contact, ContactPeriod
from dashboard.sites.forms import periods_of

MOST_CONTACTS = 100


class ContactForm(forms.ModelForm):  # type: ignore[type-arg]
    address = forms.CharField(
        label=_("Address"),
        max_length=2000,
        help_text=_("It is stored encrypted, and never shown again."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    topics = forms.MultipleChoiceField(
        label=_("Tell of"),
        choices=TOPICS,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose what to tell this contact of.")},
    )

    class Meta:
        model = Contact
        fields = ["name", "address", "topics", "language", "with_picture", "enabled", "shifts"]
        labels = {
            "name": _("Name"),
            "language": _("Language"),
            "with_picture": _("Attach the snapshot"),
            "enabled": _("Switched on"),
            "shifts": _("During"),
        }
        help_texts = {
            "with_picture": _("Where the service takes pictures. They then leave this system.")
        }
        widgets = {"shifts": forms.CheckboxSelectMultiple}

    def __init__(self, data: Any, instance: Contact) -> None:
        super().__init__(data, instance=instance)
        fields: dict[str, Any] = self.fields
        fields["shifts"].queryset = instance.site.shifts.all()
        if instance.pk:
            fields["address"].required = False
            fields["address"].widget.attrs["placeholder"] = _("Unchanged")

    def clean_name(self) -> str:
        others = self.instance.site.contacts.all()
        if is_taken(name := self.cleaned_data["name"], others, self.instance.pk):
            raise forms.ValidationError(_("This site already has a contact with this name."))
        if not self.instance.pk and others.count() >= MOST_CONTACTS:
            raise forms.ValidationError(
                _("A site has at most %(count)d contacts."), params={"count": MOST_CONTACTS}
            )
        return name

    def clean_address(self) -> str:
        if url := self.cleaned_data["address"]:
            try:
                self.instance.service = str(services.service_at(url).service_name)
            except services.Undeliverable as error:
                raise forms.ValidationError(gettext(str(error))) from None
            self.instance.sealed_url = encryption.seal(url)
        return url


PeriodFormSet = periods_of(Contact, ContactPeriod)
