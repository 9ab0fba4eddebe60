from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import manager_required
from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras.models import Worker
from dashboard.uploads import jobs
from dashboard.uploads.forms import UploadForm
from dashboard.uploads.models import Upload
from detector.vocabulary import Item

PAGE_SIZE = 25


def find(request: HttpRequest, pk: int) -> Upload:
    uploads = Upload.objects.visible_to(request.user, Role.MANAGER).exclude(site=None)
    return get_object_or_404(uploads, pk=pk)


def accept(request: HttpRequest, form: UploadForm) -> None:
    file, site, gear = (form.cleaned_data[name] for name in ("file", "site", "required_gear"))
    try:
        upload = jobs.add(file, site, gear, request.user.get_username())
        log.record(request.user, site, Action.ADDED, f"Upload {upload}")
    except ValidationError as error:
        form.add_error("file", error)


@manager_required
def upload_list(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, request.user)
    if form.is_valid():
        accept(request, form)
    if form.is_bound and not request.accepts("text/html"):
        return JsonResponse({"errors": [text for found in form.errors.values() for text in found]})
    if form.is_valid():
        return redirect("uploads")
    uploads = Upload.objects.visible_to(request.user, Role.MANAGER).exclude(site=None)
    listed = uploads.defer("picture", "result").annotate(found=Count("incidents")).order_by("-pk")
    page = Paginator(listed.prefetch_related("site"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "has_worker": Worker.objects.alive().exists()}
    return render(request, "uploads/list.html", context)


@manager_required
def upload_detail(request: HttpRequest, pk: int) -> HttpResponse:
    upload = find(request, pk)
    gear = [item for item in Item if item in upload.required_gear]
    people = (upload.result or {}).get("people", [])
    in_order = upload.incidents.order_by("raised_at", "pk")
    context = {
        "upload": upload,
        "gear": gear,
        "verdicts": [[p[item] for item in gear] for p in sorted(people, key=lambda p: p["xyxy"])],
        "page": Paginator(in_order, 2 * PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "uploads/detail.html", context)


@manager_required
@never_cache
def upload_picture(request: HttpRequest, pk: int) -> HttpResponse:
    if not (upload := find(request, pk)).picture:
        raise Http404
    url = upload.get_absolute_url()
    log.record_look(request.user, upload.site, Action.VIEWED, f"Upload {upload}", url)
    return HttpResponse(upload.picture, content_type="image/jpeg")


@manager_required
@require_POST
@transaction.atomic
def upload_cancel(request: HttpRequest, pk: int) -> HttpResponse:
    if (upload := find(request, pk)).is_open:
        jobs.cancel(Upload.objects.filter(pk=pk))
        log.record(request.user, upload.site, Action.CHANGED, f"Upload {upload}", "Cancelled")
    return redirect("uploads")
