"""Django's password views, with links that never come from a request's Host header."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.tokens import default_token_generator
from django.contrib.messages.views import SuccessMessageMixin
from django.core.cache import cache
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import User

MAIL_EVERY_S = 300


def can_mail() -> bool:
    return bool(settings.SMTP_URL and settings.SITE_URL)


def reset_path(user: User) -> str:
    """Works until the password has been set with it."""
    token = default_token_generator.make_token(user)
    return reverse("password_reset_confirm", args=[urlsafe_base64_encode(b"%d" % user.pk), token])


class ResetForm(PasswordResetForm):
    def get_users(self, email: str) -> list[Any]:
        """Nobody can be flooded with mail."""
        users = super().get_users(email) if can_mail() else ()
        return [user for user in users if cache.add(f"reset-mail-{user.pk}", True, MAIL_EVERY_S)]

    def save(self, *arguments: Any, **options: Any) -> None:
        url = urlsplit(settings.SITE_URL)
        options |= {"domain_override": url.netloc, "use_https": url.scheme == "https"}
        super().save(**options)


class Reset(views.PasswordResetView):
    form_class, template_name = ResetForm, "accounts/reset.html"
    email_template_name, subject_template_name = (
        "accounts/reset_mail.txt",
        "accounts/reset_subject.txt",
    )
    success_url, extra_context = reverse_lazy("password_reset_done"), {"can_mail": can_mail}


class Choose(SuccessMessageMixin, views.PasswordResetConfirmView):  # type: ignore[type-arg]
    template_name, success_url = "accounts/choose_password.html", reverse_lazy("login")
    success_message = _("Your password is set.")


class Change(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    template_name, success_url = "accounts/change_password.html", reverse_lazy("live")
    success_message = _("Your password is changed, and you are logged out everywhere else.")
