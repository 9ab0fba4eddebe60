from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from dashboard.accounts.decorators import system_admin_required
from dashboard.cameras.models import Camera, Worker
from dashboard.cameras.states import State
from dashboard.incidents import disk
from dashboard.notifications.models import Notification
from dashboard.operations import services
from dashboard.operations.metrics import Everything


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"web": True})


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Pages work without Redis, so its absence must not make a proxy take them away."""
    found = {"database": services.database_answers(), "redis": services.redis_answers()}
    return JsonResponse(found, status=200 if found["database"] else 503)


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Everything()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@system_admin_required
def status(request: HttpRequest) -> HttpResponse:
    cameras = list(Camera.objects.filter(enabled=True).with_state())
    context = {
        "workers": Worker.objects.alive().annotate(cameras=Count("camera")).order_by("host", "pk"),
        "now": timezone.now(),
        "dead": Worker.objects.dead(),
        "cameras": len(cameras),
        "live": sum(camera.state is State.LIVE for camera in cameras),
        "database": connection.display_name,
        "redis": services.redis_answers(),
        "free": disk.free_bytes(),
        "has_room": disk.has_room(),
        "waiting": Notification.objects.waiting().count(),
        "failing": Notification.objects.failing().count(),
    }
    return render(request, "operations/status.html", context)
