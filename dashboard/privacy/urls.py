from django.urls import path

from dashboard.privacy import views

urlpatterns = [path("sites/<int:pk>/privacy/", views.statement, name="privacy")]
