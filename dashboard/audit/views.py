from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dashboard.accounts.decorators import manager_required
from dashboard.accounts.models import Role
from dashboard.audit.forms import EntryFilter
from dashboard.audit.models import Entry

PAGE_SIZE = 50


@manager_required
def entry_list(request: HttpRequest) -> HttpResponse:
    form = EntryFilter(request.GET, request.user)
    entries = form.apply(Entry.objects.visible_to(request.user, Role.MANAGER))
    page = Paginator(entries.prefetch_related("site"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "audit/list.html", {"form": form, "page": page})
