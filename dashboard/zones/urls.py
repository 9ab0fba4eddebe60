from django.urls import path

from dashboard.zones import views

urlpatterns = [
    path("cameras/<int:camera_pk>/zones/", views.zone_list, name="zones"),
    path("cameras/<int:camera_pk>/zones/add/", views.zone_edit, name="zone-add"),
    path("zones/<int:pk>/", views.zone_edit, name="zone-edit"),
    path("zones/<int:pk>/remove/", views.zone_remove, name="zone-remove"),
    path("zones/<int:pk>/permit/", views.permit_add, name="permit-add"),
    path("permits/<int:pk>/end/", views.permit_end, name="permit-end"),
]
