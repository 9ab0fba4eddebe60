from django.urls import path

from dashboard.retention import views

urlpatterns = [
    path("incidents/<uuid:pk>/hold/", views.hold, name="incident-hold"),
    path("incidents/<uuid:pk>/bundle.zip", views.evidence_bundle, name="incident-bundle"),
    path("storage/", views.storage, name="storage"),
]
