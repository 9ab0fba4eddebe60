from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import system_admin_required
from dashboard.accounts.requests import posted
from dashboard.cameras.models import Worker
from dashboard.weights import comparison, editing, trials
from dashboard.weights.forms import ImagesForm, WeightsForm
from dashboard.weights.models import Basis, State, WeightSet


def page(request: HttpRequest, form: WeightsForm, images_form: ImagesForm) -> HttpResponse:
    WeightSet.objects.installed()
    active, *earlier = WeightSet.objects.in_turn()
    sets = [active, *WeightSet.objects.exclude(pk=active.pk)]
    ready, workers = [w for w in sets if w.state == State.READY], list(Worker.objects.alive())
    switched = sum(active.is_used_by(worker, sets) for worker in workers)
    basis = Basis.objects.first()
    context = {
        "form": form,
        "images_form": images_form,
        "sets": sets,
        "active": active,
        "previous": earlier[0] if earlier else None,
        "columns": ready,
        "groups": comparison.table(ready),
        "basis": basis,
        "images_problem": next(
            (w.scores["problem"] for w in ready if w.basis_id and "problem" in w.scores), ""
        ),
        "workers": workers,
        "switched": switched,
        "is_changing": switched < len(workers) or bool(basis and trials.due().exists()),
    }
    return render(request, "weights/list.html", context)


@system_admin_required
def weight_list(request: HttpRequest) -> HttpResponse:
    if not (form := WeightsForm(posted(request), request.FILES or None)).is_valid():
        return page(request, form, ImagesForm())
    editing.add(form.cleaned_data["file"], form.cleaned_data["name"], request.user)
    return redirect("models")


@system_admin_required
@require_POST
def images(request: HttpRequest) -> HttpResponse:
    if "remove" in request.POST:
        editing.set_images(None, {}, request.user)
    elif (form := ImagesForm(request.POST, request.FILES)).is_valid():
        editing.set_images(form.cleaned_data["images"], form.cleaned_data["told"], request.user)
    else:
        return page(request, WeightsForm(), form)
    return redirect("models")


@system_admin_required
@require_POST
def score(request: HttpRequest) -> HttpResponse:
    trials.renew_basis(even_if_same=True)
    return redirect("models")


@system_admin_required
@require_POST
def activate(request: HttpRequest, pk: int) -> HttpResponse:
    if not editing.activate(get_object_or_404(WeightSet, pk=pk), request.user):
        messages.error(request, _("Only weights that have passed their check can be activated."))
    return redirect("models")


@system_admin_required
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    weights = get_object_or_404(WeightSet, pk=pk)
    if request.method != "POST":
        context = {
            "thing": weights,
            "warning": _("Its files are deleted."),
            "back": reverse("models"),
        }
        return render(request, "remove.html", context)
    if not editing.remove(weights, request.user):
        messages.error(request, _("The active and the installed weights cannot be removed."))
    return redirect("models")
