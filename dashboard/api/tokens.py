"""The page on which people make and revoke their tokens."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.api.models import Token
from dashboard.audit import log
from dashboard.sites.models import Site


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Token
        fields = ["name", "site", "role", "may_write"]
        labels = {
            "name": _("Name"),
            "site": _("Site"),
            "role": _("Role"),
            "may_write": _("It may change things"),
        }
        help_texts = {"role": _("It can never do more than you can.")}

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data, instance=Token(user=user))
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = Site.objects.visible_to(user)
        fields["site"].empty_label = _("All sites")
        fields["role"].choices = [(r.value, r.label) for r in Role if r <= user.highest_role]


def revocable_by(user: Any) -> QuerySet[Token]:
    return Token.objects.all() if user.is_superuser else user.tokens.all()


@never_cache
def token_list(request: HttpRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request), request.user), ""
    if form.is_valid():
        with transaction.atomic():
            secret = (token := form.instance).issue()
            log.record_change(request.user, token.site, str(token), {}, token.settings())
        form = TokenForm(None, request.user)
    tokens = revocable_by(request.user).select_related("site", "user")
    return render(request, "api/tokens.html", {"form": form, "secret": secret, "tokens": tokens})


@require_POST
@transaction.atomic
def token_revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(revocable_by(request.user), pk=pk)
    log.record_change(request.user, token.site, str(token), token.settings(), {})
    token.delete()
    return redirect("tokens")
