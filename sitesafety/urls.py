from django.urls import include, path

urlpatterns = [
    path("", include("dashboard.live.urls")),
    path("", include("dashboard.accounts.urls")),
    path("cameras/", include("dashboard.cameras.urls")),
    path("incidents/", include("dashboard.incidents.urls")),
]
