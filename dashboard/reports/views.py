from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import manager_required
from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras.views.settings import find as find_camera
from dashboard.downloads import download
from dashboard.reports import files, hotspots, mailing, page
from dashboard.reports.forms import ReportForm, SubscriptionForm
from dashboard.reports.models import Subscription

SUBJECT = "A mailed report"


@manager_required
def report(request: HttpRequest) -> HttpResponse:
    form = ReportForm(request.GET, request.user)
    context = page.context(form.report) if form.is_valid() else {}
    return render(request, "reports/report.html", {"form": form, **context})


@manager_required
def report_file(request: HttpRequest, suffix: str) -> HttpResponse:
    if not (form := ReportForm(request.GET, request.user)).is_valid():
        return redirect(reverse("report", query=request.GET))
    name, content, content_type = files.file_of(form.report, suffix)
    log.record(request.user, form.report.site, Action.EXPORTED, f"The report {name}")
    return download(content, name, content_type)


@manager_required
@cache_control(private=True, no_cache=True)
def hotspot_map(request: HttpRequest, pk: int) -> HttpResponse:
    camera = find_camera(request, pk, Role.MANAGER)
    if not (form := ReportForm(request.GET.dict() | {"camera": pk}, request.user)).is_valid():
        raise Http404
    log.record_look(request.user, camera.site, Action.VIEWED, f"The hot spots of {camera}")
    return HttpResponse(hotspots.jpeg(form.report, camera), content_type="image/jpeg")


def find(request: HttpRequest, pk: int) -> Subscription:
    return get_object_or_404(Subscription.objects.visible_to(request.user, Role.MANAGER), pk=pk)


@manager_required
def subscriptions(request: HttpRequest) -> HttpResponse:
    if not (form := SubscriptionForm(posted(request), request.user)).is_valid():
        rows = Subscription.objects.visible_to(request.user, Role.MANAGER).select_related("site")
        return render(request, "reports/subscriptions.html", {"form": form, "subscriptions": rows})
    new = form.instance
    new.next_day = mailing.next_after(new.site.today, new.every)
    with transaction.atomic():
        log.record_change(request.user, new.site, SUBJECT, {}, form.save().settings())
    return redirect("subscriptions")


@manager_required
@require_POST
def subscription_send(request: HttpRequest, pk: int) -> HttpResponse:
    subscription = find(request, pk)
    if mailing.send(subscription, subscription.site.today, request.user):
        messages.success(request, _("Sent to %(name)s.") % {"name": subscription})
    else:
        messages.error(request, _(mailing.FAILED))
    return redirect("subscriptions")


@manager_required
@require_POST
@transaction.atomic
def subscription_remove(request: HttpRequest, pk: int) -> HttpResponse:
    subscription = find(request, pk)
    log.record_change(request.user, subscription.site, SUBJECT, subscription.settings(), {})
    subscription.delete()
    return redirect("subscriptions")
