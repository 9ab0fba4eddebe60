from django import forms
from django.apps import apps
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Role, Visitor
from dashboard.audit.models import Action, Entry


class EntryFilter(forms.Form):
    action = forms.ChoiceField(
        label=_("Action"), required=False, choices=[("", _("All actions")), *Action.choices]
    )
    username = forms.CharField(
        label=_("User"), required=False, widget=forms.TextInput({"placeholder": _("User")})
    )

    def __init__(self, data: QueryDict, user: Visitor) -> None:
        super().__init__(data)
        sites = apps.get_model("sites.Site").objects.visible_to(user, Role.MANAGER)
        self.fields["site"] = forms.ModelChoiceField(
            sites, required=False, label=_("Site"), empty_label=_("All sites")
        )
        self.order_fields(["site"])

    def apply(self, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        if not self.is_valid():
            return entries.none()
        return entries.filter(**{name: value for name, value in self.cleaned_data.items() if value})
