from typing import Any

from django import forms
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Membership, Role, User, Visitor
from dashboard.accounts.names import is_taken
from dashboard.audit import log
from dashboard.sites.models import Site
from dashboard.users.access import controls
from dashboard.wording import in_english


def account_of(user: User) -> log.Settings:
    return {
        "Username": user.username,
        "E-mail": user.email,
        "May log in": log.yes_no(user.is_active),
        "System admin": log.yes_no(user.is_superuser),
    }


@in_english()
def role_of(role: int) -> log.Settings:
    return {"Role": str(Role(role).label)}


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email", "is_active", "is_superuser"]
        labels = {
            "email": _("E-mail"),
            "is_active": _("May log in"),
            "is_superuser": _("System admin"),
        }
        help_texts = {
            "username": "",
            "email": _("For resetting a forgotten password."),
            "is_active": _("Turning this off also closes their open pages."),
            "is_superuser": _(
                "Admin of every site, who also adds sites and limits their networks."
            ),
        }

    def __init__(self, data: Any, instance: User, admin: Visitor) -> None:
        super().__init__(data, instance=instance)
        self.admin, self.before = admin, account_of(instance) if instance.pk else {}
        own = instance == admin  # nobody can lock themselves out, so one admin is always left
        for name, field in self.fields.items():
            field.disabled = not controls(admin, instance) or (own and name.startswith("is_"))
        if not admin.is_superuser:
            del self.fields["is_superuser"]
        self.roles = dict(
            Membership.objects.filter(user=instance.pk or 0).values_list("site", "role")
        )
        self.sites = {f"site_{s.pk}": s for s in Site.objects.visible_to(admin, Role.ADMIN)}
        for name, site in self.sites.items():
            self.fields[name] = forms.TypedChoiceField(
                label=_("Role at %(site)s") % {"site": site},
                choices=[("", _("No access")), *Role.choices],
                coerce=int,
                empty_value=None,
                required=False,
                initial=self.roles.get(site.pk),
                disabled=own and not admin.is_superuser,
            )

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if is_taken(name, User.objects.all(), self.instance.pk, "username"):
            raise forms.ValidationError(_("A user with that username already exists."))
        return name

    def clean(self) -> None:
        super().clean()
        granted = any(map(self.cleaned_data.get, [*self.sites, "is_superuser"]))
        if not (self.instance.pk or granted):
            raise forms.ValidationError(_("Give them a role on at least one site."))

    @transaction.atomic
    def save(self, commit: bool = True) -> User:
        if not self.instance.pk:  # unknown to all, but usable, so that it can be reset by mail
            self.instance.set_password(get_random_string(50))
        user = super().save()
        for name, site in self.sites.items():
            old, new = self.roles.get(site.pk), self.cleaned_data[name]
            if new:
                Membership.objects.update_or_create(user=user, site=site, defaults={"role": new})
            elif old:
                user.memberships.filter(site=site).delete()
            before = {**self.before, **role_of(old)} if old else {}
            after = {**account_of(user), **role_of(new)} if new else {}
            log.record_change(self.admin, site, f"User {user}", before, after)
        if user.is_superuser or self.before.get("System admin") == "yes" or not user.highest_role:
            log.record_change(self.admin, None, f"User {user}", self.before, account_of(user))
        return user
