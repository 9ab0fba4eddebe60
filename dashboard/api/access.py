"""Who a request acts as. Sessions count for nothing here, so no other site's page can call the API."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.errors import HttpError
from ninja.security import HttpBearer

from dashboard.accounts.models import Role, ScopedQuerySet
from dashboard.api.models import Token


class Bearer(HttpBearer):
    """A token from the dashboard's API tokens page."""

    def __init__(self, *, only_reads: bool = False) -> None:
        super().__init__()
        self.only_reads = only_reads

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if not (found := Token.presented(token)):
            return None
        if not (found.may_write or self.only_reads or request.method in ("GET", "HEAD")):
            raise HttpError(403, "This token may not change anything.")
        request.user = found.user
        return found


def need(request: Any, role: Role) -> None:
    if request.user.highest_role < role:
        raise HttpError(403, f"This needs the role {role.name.lower()}.")


def find(request: HttpRequest, rows: ScopedQuerySet[Any], pk: object, role: Role) -> Any:
    need(request, role)
    return get_object_or_404(rows.visible_to(request.user, role), pk=pk)


def checked[Form: BaseForm](form: Form) -> Form:
    """The API has the pages' own forms check what it is given."""
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form


def as_typed(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
