from django.urls import path

from dashboard.reports import files, views

urlpatterns = [
    path("reports/", views.report, name="report"),
    *(
        path(f"reports/report.{suffix}", views.report_file, {"suffix": suffix}, name="report-file")
        for suffix in files.FORMATS
    ),
    path("cameras/<int:pk>/hotspots.jpg", views.hotspot_map, name="hotspots"),
    path("subscriptions/", views.subscriptions, name="subscriptions"),
    path("subscriptions/<int:pk>/send/", views.subscription_send, name="subscription-send"),
    path("subscriptions/<int:pk>/remove/", views.subscription_remove, name="subscription-remove"),
]
