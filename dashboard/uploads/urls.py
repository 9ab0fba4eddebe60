from django.urls import path

from dashboard.uploads import views

urlpatterns = [
    path("", views.upload_list, name="uploads"),
    path("<int:pk>/", views.upload_detail, name="upload"),
    path("<int:pk>/picture.jpg", views.upload_picture, name="upload-picture"),
    path("<int:pk>/cancel/", views.upload_cancel, name="upload-cancel"),
]
