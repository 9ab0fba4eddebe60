from django.urls import path

from dashboard.review import views

urlpatterns = [
    path("", views.queue, name="review"),
    path("decide/", views.decide, name="review-decide"),
    path("rules/", views.rule_list, name="review-rules"),
    path("training/", views.training, name="review-training"),
    path("training/data.zip", views.training_data, name="review-training-data"),
]
