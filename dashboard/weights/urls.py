from django.urls import path

from dashboard.weights import views

urlpatterns = [
    path("", views.weight_list, name="models"),
    path("images/", views.images, name="models-images"),
    path("score/", views.score, name="models-score"),
    path("<int:pk>/activate/", views.activate, name="models-activate"),
    path("<int:pk>/remove/", views.remove, name="models-remove"),
]
