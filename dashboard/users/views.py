from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import admin_required
from dashboard.accounts.models import Membership, Role, User
from dashboard.accounts.passwords import reset_path
from dashboard.accounts.requests import posted
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.sites.models import Site
from dashboard.users.access import colleagues_of, controls
from dashboard.users.forms import UserForm


@admin_required
def user_list(request: HttpRequest) -> HttpResponse:
    sites = Site.objects.visible_to(request.user, Role.ADMIN)
    roles = Prefetch(
        "memberships", Membership.objects.filter(site__in=sites).select_related("site")
    )
    return render(
        request, "users/list.html", {"people": colleagues_of(request.user).prefetch_related(roles)}
    )


def show_link(request: HttpRequest, user: User) -> HttpResponse:
    url = (settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")) + reset_path(user)
    return render(request, "users/link.html", {"person": user, "link": url})


@admin_required
@never_cache
def user_edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user = User() if pk is None else get_object_or_404(colleagues_of(request.user), pk=pk)
    context = {
        "title": _("Edit %(name)s") % {"name": user} if pk else _("Add a user"),
        "controls": controls(request.user, user),
    }
    form = UserForm(posted(request), user, request.user)
    if not form.is_valid():
        return render(request, "users/edit.html", context | {"form": form})
    form.save()
    if pk is None:
        return show_link(request, user)
    messages.success(request, _("Saved %(name)s.") % {"name": user})
    return redirect("users")


@admin_required
@require_POST
@never_cache
def user_link(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(colleagues_of(request.user), pk=pk)
    if not controls(request.user, user):
        raise PermissionDenied
    for site in [*Site.objects.filter(memberships__user=user)] or [None]:
        log.record(request.user, site, Action.ADDED, f"Password link for {user}")
    return show_link(request, user)
