from django.urls import path

from dashboard.incidents import views

urlpatterns = [
    path("incidents/", views.incident_list, name="incidents"),
    *(
        path(f"incidents/export.{suffix}", views.export, {"suffix": suffix}, name="incident-export")
        for suffix in ("csv", "xlsx")
    ),
    path("incidents/handle/", views.handle, name="incident-handle"),
    path("incidents/<uuid:pk>/", views.incident_detail, name="incident"),
    path("incidents/<uuid:pk>/snapshot.jpg", views.snapshot, name="incident-snapshot"),
    path("incidents/<uuid:pk>/clip.mp4", views.clip, name="incident-clip"),
    path("mutes/<int:pk>/lift/", views.lift_mute, name="mute-lift"),
]
