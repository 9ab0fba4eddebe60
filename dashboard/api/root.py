"""The API as a whole, with one shape for every error."""

from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger, errors

from dashboard.api import cameras, figures, incidents, zones
from dashboard.api.access import Bearer

api = NinjaAPI(
    title="SiteSafety API",
    version="1",
    description="Send a token from the dashboard as `Authorization: Bearer TOKEN`. Times are in UTC. "
    "An error has a `detail` and, with status 422, the messages for each of its `fields`.",
    auth=Bearer(),
    docs=Swagger({"validatorUrl": None}),
    urls_namespace="api",
)
api.add_router("", cameras.router)
api.add_router("", zones.router)
api.add_router("/incidents", incidents.router)
api.add_router("", figures.router)


def refusal(request: HttpRequest, fields: dict[str, list[str]]) -> HttpResponse:
    lines = (f"{name}: {messages[0]}" for name, messages in fields.items())
    detail = " ".join(line.removeprefix(f"{NON_FIELD_ERRORS}: ") for line in lines)
    fields.pop(NON_FIELD_ERRORS, None)
    return api.create_response(request, {"detail": detail, "fields": fields}, status=422)


@api.exception_handler(ValidationError)
def refused_by_a_form(request: HttpRequest, error: Any) -> HttpResponse:
    return refusal(request, error.message_dict)


@api.exception_handler(errors.ValidationError)
def refused_by_a_schema(request: HttpRequest, error: Any) -> HttpResponse:
    """Without what was sent, which may hold a password."""
    names = ([part for part in each["loc"] if isinstance(part, str)][-1] for each in error.errors)
    return refusal(request, {n: [each["msg"]] for n, each in zip(names, error.errors, strict=True)})
