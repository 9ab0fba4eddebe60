from django.urls import path

from dashboard.incidents import handling, views

urlpatterns = [
    path("", views.incident_list, name="incidents"),
    path("<uuid:pk>/", views.incident_detail, name="incident"),
    path("<uuid:pk>/snapshot.jpg", views.snapshot, name="incident-snapshot"),
    path(
        "<uuid:pk>/acknowledge/",
        views.handle,
        {"action": handling.acknowledge},
        "incident-acknowledge",
    ),
    path("<uuid:pk>/resolve/", views.handle, {"action": handling.resolve}, "incident-resolve"),
]
