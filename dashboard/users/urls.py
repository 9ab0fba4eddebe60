from django.urls import path

from dashboard.users import views

urlpatterns = [
    path("", views.user_list, name="users"),
    path("add/", views.user_edit, name="user-add"),
    path("<int:pk>/", views.user_edit, name="user-edit"),
    path("<int:pk>/link/", views.user_link, name="user-link"),
]
