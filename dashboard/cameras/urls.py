from django.urls import path

from dashboard.cameras import views

urlpatterns = [
    path("", views.camera_list, name="cameras"),
    path("add/", views.camera_edit, name="camera-add"),
    path("<int:pk>/", views.camera_edit, name="camera-edit"),
    path("<int:pk>/remove/", views.camera_remove, name="camera-remove"),
]
