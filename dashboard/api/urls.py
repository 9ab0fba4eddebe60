from django.contrib.auth.decorators import login_not_required
from django.urls import path

from dashboard.api import tokens
from dashboard.api.root import api

patterns, *names = api.urls
for pattern in patterns:  # they take tokens instead, or describe the API and hold no data
    login_not_required(pattern.callback)  # type: ignore[type-var]

urlpatterns = [
    path("api/v1/", (patterns, *names)),  # type: ignore[arg-type]
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.token_revoke, name="token-revoke"),
]
