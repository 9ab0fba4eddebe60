from functools import partial

from django.urls import path

from dashboard.incidents import handling, views
from dashboard.incidents.models import Review

ACTIONS = {
    "acknowledge": handling.acknowledge,
    "resolve": handling.resolve,
    "confirm": partial(handling.review, outcome=Review.CONFIRMED),
    "reject": partial(handling.review, outcome=Review.FALSE),
}

urlpatterns = [
    path("", views.incident_list, name="incidents"),
    path("<uuid:pk>/", views.incident_detail, name="incident"),
    path("<uuid:pk>/snapshot.jpg", views.snapshot, name="incident-snapshot"),
    *(
        path(f"<uuid:pk>/{name}/", views.handle, {"action": action}, f"incident-{name}")
        for name, action in ACTIONS.items()
    ),
]
