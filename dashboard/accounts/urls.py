from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView, PasswordResetDoneView
from django.urls import path
from django.views.i18n import JavaScriptCatalog, set_language

from dashboard.accounts import passwords, views
from dashboard.accounts.models import SetupLink

login = LoginView.as_view(
    template_name="accounts/login.html", extra_context={"awaits_setup": SetupLink.objects.exists}
)
mailed = PasswordResetDoneView.as_view(template_name="accounts/reset_done.html")

urlpatterns = [
    path("login/", login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="set_language"),
    path(
        "words.js",
        login_not_required(JavaScriptCatalog.as_view(packages=["dashboard.live"])),
        name="words",
    ),
    path("setup/<str:token>/", views.setup, name="setup"),
    path("password/", passwords.Change.as_view(), name="password_change"),
    path("reset/", passwords.Reset.as_view(), name="password_reset"),
    path("reset/sent/", mailed, name="password_reset_done"),
    path("reset/<uidb64>/<token>/", passwords.Choose.as_view(), name="password_reset_confirm"),
]
