from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import manager_required
from dashboard.accounts.models import Role
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.downloads import streamed
from dashboard.incidents.filters import IncidentFilter
from dashboard.incidents.models import NOTE_LENGTH, Review
from dashboard.reports.forms import ReportForm
from dashboard.review import dataset, rules
from dashboard.review.forms import DecisionForm

PAGE_SIZE = 50


@manager_required
def queue(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.dict() | {"review": Review.UNREVIEWED}
    (form := IncidentFilter(wanted, request.user, Role.MANAGER)).offer_names()
    page = form.page(PAGE_SIZE)
    context = {"form": form, "page": page, "note_length": NOTE_LENGTH, "days": rules.USUAL_DAYS}
    return render(request, "review/queue.html", context | {"cards": rules.with_records(page.items)})


def tell(request: HttpRequest, form: DecisionForm) -> None:
    changed, left = form.save()
    text, outcome = _("Marked as “%(review)s”: %(count)d."), form.cleaned_data["review"]
    parts = [text % {"review": outcome.label, "count": len(changed)}]
    if left:
        text = _(
            "Left as they were: %(count)d. A review stands until it is undone, "
            "and open falls are judged one by one."
        )
        parts.append(text % {"count": left})
    request.session["undo"] = [str(i.pk) for i in changed if outcome != Review.UNREVIEWED]
    messages.success(request, " ".join(parts), "undo" if request.session["undo"] else "")


@manager_required
@require_POST
def decide(request: HttpRequest) -> HttpResponse:
    form = DecisionForm(request.POST, request.user)
    if form.has_error("incident", "invalid_choice") or form.has_error(
        "incident", "invalid_pk_value"
    ):
        return HttpResponse(status=404)
    if not request.accepts("text/html"):
        return HttpResponse(status=400 if form.errors else 204 if form.save()[0] else 409)
    if form.is_valid():
        tell(request, form)
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else reverse("incidents"))


@manager_required
def rule_list(request: HttpRequest) -> HttpResponse:
    form = ReportForm(request.GET, request.user, rules.USUAL_DAYS)
    records = list(rules.records(form.report).items()) if form.is_valid() else []
    page = Paginator(records, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "review/rules.html", {"form": form, "page": page})


@manager_required
def training(request: HttpRequest) -> HttpResponse:
    (form := IncidentFilter(request.GET, request.user, Role.MANAGER)).offer_names()
    context = {"form": form, "counts": dataset.counts(form.incidents), "most": dataset.MOST_FRAMES}
    return render(request, "review/training.html", context)


@manager_required
def training_data(request: HttpRequest) -> HttpResponseBase:
    form = IncidentFilter(request.GET, request.user, Role.MANAGER)
    if not (samples := dataset.chosen(form.incidents)):
        return redirect(reverse("review-training", query=request.GET))
    for site in {sample.incident.site for sample in samples}:
        log.record(request.user, site, Action.EXPORTED, "Training data")
    return streamed(dataset.as_zip(samples), "training-data.zip", "application/zip")
