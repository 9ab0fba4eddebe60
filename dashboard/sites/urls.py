from django.urls import path

from dashboard.sites import views

urlpatterns = [
    path("", views.site_list, name="sites"),
    path("add/", views.site_edit, name="site-add"),
    path("<int:pk>/", views.site_edit, name="site-edit"),
    path("<int:pk>/remove/", views.site_remove, name="site-remove"),
]
