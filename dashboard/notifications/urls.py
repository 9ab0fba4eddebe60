from django.urls import path

from dashboard.notifications import views

urlpatterns = [
    path("contacts/", views.contact_list, name="contacts"),
    path("sites/<int:pk>/contacts/add/", views.contact_add, name="contact-add"),
    path("contacts/<int:pk>/", views.contact_edit, name="contact-edit"),
    path("contacts/<int:pk>/test/", views.contact_test, name="contact-test"),
    path("contacts/<int:pk>/remove/", views.contact_remove, name="contact-remove"),
    path("deliveries/", views.delivery_list, name="deliveries"),
]
