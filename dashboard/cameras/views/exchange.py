"""Import and export."""

from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from dashboard import spreadsheets
from dashboard.accounts.decorators import admin_required
from dashboard.accounts.models import Role
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras import encryption, exchange, sheets
from dashboard.cameras.models import Camera
from dashboard.downloads import download
from dashboard.sites.models import Site

PREVIEW_VALID_S = 3600


def sheet_in(request: HttpRequest) -> sheets.Sheet:
    """An upload, or the one that was previewed, which travels sealed since it holds passwords."""
    if "previewed" in request.POST:
        if not (fields := encryption.unseal(request.POST["previewed"], PREVIEW_VALID_S)):
            raise forms.ValidationError(
                _("The preview is more than an hour old. Choose the file again.")
            )
        return sheets.Sheet(fields["columns"], {int(n): row for n, row in fields["rows"].items()})
    if not (file := request.FILES.get("file")):
        raise forms.ValidationError(_("Choose a file."))
    if len(data := file.read(sheets.MAX_BYTES + 1)) > sheets.MAX_BYTES:
        raise forms.ValidationError(_("The file is larger than 1 MB."))
    return sheets.read(data, exchange.NAMES, exchange.NEEDED)


@admin_required
@never_cache
def camera_import(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "cameras/import.html")
    try:
        found = exchange.Import(sheet := sheet_in(request), request.user)
    except forms.ValidationError as error:
        return render(request, "cameras/import.html", {"error": error.messages[0]})
    if found.faulty or "previewed" not in request.POST:
        context = {"found": found, "previewed": encryption.seal(asdict(sheet))}
        return render(request, "cameras/import.html", context)
    with transaction.atomic():
        found.save()
    count = len(found.rows)
    text = ngettext("Imported %(count)d camera.", "Imported %(count)d cameras.", count)
    messages.success(request, text % {"count": count})
    return redirect("cameras")


@admin_required
def camera_export(request: HttpRequest) -> HttpResponse:
    cameras = Camera.objects.visible_to(request.user, Role.ADMIN).filter(is_demo=False)
    for site in Site.objects.visible_to(request.user, Role.ADMIN):
        log.record(request.user, site, Action.EXPORTED, "The list of cameras")
    content = spreadsheets.csv_file(exchange.exported(cameras.select_related("site")))
    return download(content, "cameras.csv", spreadsheets.CSV)
