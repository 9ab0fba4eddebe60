from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from dashboard.accounts import views
from dashboard.accounts.models import SetupLink

login = LoginView.as_view(
    template_name="accounts/login.html", extra_context={"awaits_setup": SetupLink.objects.exists}
)

urlpatterns = [
    path("login/", login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:token>/", views.setup, name="setup"),
]
