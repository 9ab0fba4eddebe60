from django.urls import path

from dashboard.live import views

urlpatterns = [
    path("", views.wall, name="live"),
    path("keep-alive/", views.keep_alive, name="keep-alive"),
    path("sites/<int:pk>/handover/", views.write_handover, name="handover"),
]
