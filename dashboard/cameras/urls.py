from django.urls import path

from dashboard.cameras.views import exchange, health, pictures, settings

urlpatterns = [
    path("", settings.camera_list, name="cameras"),
    path("add/", settings.camera_edit, name="camera-add"),
    path("add/check/", settings.camera_check, name="camera-check"),
    path("paths/", settings.make_paths, name="camera-paths"),
    path("import/", exchange.camera_import, name="camera-import"),
    path("export/", exchange.camera_export, name="camera-export"),
    path("tests/<uuid:pk>/", pictures.probe, name="probe"),
    path("tests/<uuid:pk>/still.jpg", pictures.probe_still, name="probe-still"),
    path("<int:pk>/", settings.camera_edit, name="camera-edit"),
    path("<int:pk>/check/", settings.camera_check, name="camera-check"),
    path("<int:pk>/remove/", settings.camera_remove, name="camera-remove"),
    path("<int:pk>/view/", pictures.view, name="camera-view"),
    path("<int:pk>/still.jpg", pictures.still, name="camera-still"),
    path("<int:pk>/health/", health.health, name="camera-health"),
    path("<int:pk>/accept-view/", health.accept_view, name="camera-accept-view"),
]
