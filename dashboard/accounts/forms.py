from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext as _

from dashboard.accounts.models import User


class FirstAdminForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def __init__(self, data: dict[str, str] | None) -> None:
        super().__init__(data, instance=User(is_superuser=True, is_staff=True))
        self.fields["username"].widget.attrs["autocomplete"] = "username"
        self.fields["password1"].help_text = _("At least 8 characters, and not a common password.")
        self.fields["password2"].help_text = ""
