from datetime import timedelta

from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from dashboard.accounts.decorators import manager_required
from dashboard.accounts.models import Role, User
from dashboard.audit.models import Action, Entry
from dashboard.sites.models import Site

LOOKS_OVER = timedelta(days=90)
LOOKS = (Action.VIEWED, Action.WATCHED, Action.EXPORTED)


@manager_required
def statement(request: HttpRequest, pk: int) -> HttpResponse:
    site = get_object_or_404(Site.objects.visible_to(request.user, Role.MANAGER), pk=pk)
    looks = Entry.objects.filter(site=site, action__in=LOOKS, at__gt=timezone.now() - LOOKS_OVER)
    counts = {action.value: Count("pk", filter=Q(action=action)) for action in LOOKS}
    context = {
        "site": site,
        "now": timezone.now(),
        "cameras": site.cameras.prefetch_related("zones__shifts", "zones__periods"),
        "contacts": site.contacts.filter(enabled=True),
        "members": site.memberships.filter(
            user__is_active=True, user__is_superuser=False
        ).select_related("user"),
        "system_admins": User.objects.filter(is_superuser=True, is_active=True).order_by(
            "username"
        ),
        "looks": looks.values("username").annotate(**counts, last=Max("at")).order_by("username"),
        "days": LOOKS_OVER.days,
    }
    return render(request, "privacy/statement.html", context)
