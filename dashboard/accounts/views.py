from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from dashboard.accounts.forms import FirstAdminForm
from dashboard.accounts.models import SetupLink


@login_not_required
@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not SetupLink.is_valid(token):
        return render(request, "accounts/setup_spent.html", status=404)
    form = FirstAdminForm(request.POST.dict() if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    with transaction.atomic():
        if SetupLink.spend(token):
            login(request, form.save(), "django.contrib.auth.backends.ModelBackend")
    return redirect("live")
