from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dashboard.accounts.decorators import admin_required, manager_required
from dashboard.accounts.models import Role
from dashboard.accounts.requests import posted
from dashboard.notifications import editing, routing
from dashboard.notifications.forms import ContactForm, PeriodFormSet
from dashboard.notifications.models import Contact, Notification
from dashboard.sites.models import Site
from dashboard.wording import translated

PAGE_SIZE = 50


def find(request: HttpRequest, pk: int) -> Contact:
    return get_object_or_404(Contact.objects.visible_to(request.user, Role.ADMIN), pk=pk)


@manager_required
def contact_list(request: HttpRequest) -> HttpResponse:
    sites = Site.objects.visible_to(request.user, Role.MANAGER)
    context = {
        "sites": sites.prefetch_related("contacts__shifts", "contacts__periods"),
        "administered": Site.objects.visible_to(request.user, Role.ADMIN),
        "covered": routing.sites_with_someone_to_tell(),
    }
    return render(request, "notifications/contacts.html", context)


@manager_required
def delivery_list(request: HttpRequest) -> HttpResponse:
    rows = Notification.objects.visible_to(request.user, Role.MANAGER)
    shown = rows.failing() if "failing" in request.GET else rows
    page = Paginator(shown.prefetch_related("contact__site"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "failing": rows.failing().count()}
    return render(request, "notifications/deliveries.html", context)


@admin_required
def contact_add(request: HttpRequest, pk: int) -> HttpResponse:
    site = get_object_or_404(Site.objects.visible_to(request.user, Role.ADMIN), pk=pk)
    return edit(request, Contact(site=site, language=request.LANGUAGE_CODE))


@admin_required
def contact_edit(request: HttpRequest, pk: int) -> HttpResponse:
    return edit(request, find(request, pk))


def edit(request: HttpRequest, contact: Contact) -> HttpResponse:
    before, name = (contact.settings() if contact.pk else {}), contact.name
    form = ContactForm(posted(request), contact)
    periods = PeriodFormSet(posted(request), instance=contact)
    if not (form.is_valid() & periods.is_valid()):
        context = {"form": form, "periods": periods, "contact": contact, "name": name}
        return render(request, "notifications/edit.html", context)
    contact.saved_from = request.build_absolute_uri("/").rstrip("/")
    editing.save(request.user, form, periods, before)
    messages.success(request, _("Saved %(name)s.") % {"name": contact})
    return redirect("contacts")


@admin_required
@require_POST
def contact_test(request: HttpRequest, pk: int) -> HttpResponse:
    contact = find(request, pk)
    if error := editing.test(request.user, contact):
        text = _("The test did not reach %(name)s. %(reason)s")
        messages.error(request, text % {"name": contact, "reason": translated(error)})
    else:
        messages.success(request, _("The test was sent to %(name)s.") % {"name": contact})
    return redirect("contacts")


@admin_required
def contact_remove(request: HttpRequest, pk: int) -> HttpResponse:
    contact = find(request, pk)
    if request.method != "POST":
        warning = _("Notifications that have not reached it yet are dropped.")
        context = {"thing": contact, "warning": warning, "back": reverse("contacts")}
        return render(request, "remove.html", context)
    editing.remove(request.user, contact)
    messages.success(request, _("Removed %(name)s.") % {"name": contact})
    return redirect("contacts")
