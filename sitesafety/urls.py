from django.urls import include, path

urlpatterns = [
    path("", include("dashboard.live.urls")),
    path("", include("dashboard.accounts.urls")),
    path("", include("dashboard.zones.urls")),
    path("", include("dashboard.privacy.urls")),
    path("", include("dashboard.reports.urls")),
    path("", include("dashboard.retention.urls")),
    path("", include("dashboard.api.urls")),
    path("", include("dashboard.operations.urls")),
    path("review/", include("dashboard.review.urls")),
    path("uploads/", include("dashboard.uploads.urls")),
    path("models/", include("dashboard.weights.urls")),
    path("audit/", include("dashboard.audit.urls")),
    path("sites/", include("dashboard.sites.urls")),
    path("users/", include("dashboard.users.urls")),
    path("cameras/", include("dashboard.cameras.urls")),
    path("", include("dashboard.incidents.urls")),
    path("", include("dashboard.notifications.urls")),
]
