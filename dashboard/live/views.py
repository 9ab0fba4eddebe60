from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.cameras.types import TILE_SIZES
from dashboard.incidents.forms import MUTE_LENGTHS
from dashboard.incidents.models import KIND_LABELS, NOTE_LENGTH, STAYED_DOWN
from dashboard.live import handover
from dashboard.live.models import HANDOVER_LENGTH
from dashboard.sites.models import Site


@never_cache
def wall(request: HttpRequest) -> HttpResponse:
    request.session.modified = True
    context = {
        "facts": {"labels": KIND_LABELS | {"stayed_down": STAYED_DOWN}, "tileSizes": TILE_SIZES},
        "mute_lengths": MUTE_LENGTHS,
        "note_length": NOTE_LENGTH,
        "handover_length": HANDOVER_LENGTH,
    }
    return render(request, "live/wall.html", context)


@never_cache
def keep_alive(request: HttpRequest) -> HttpResponse:
    """Renews the session and both cookies, which a socket cannot."""
    request.session.modified = True
    get_token(request)
    return HttpResponse(status=204)


@require_POST
def write_handover(request: HttpRequest, pk: int) -> HttpResponse:
    site = get_object_or_404(Site.objects.visible_to(request.user), pk=pk)
    if not (form := handover.HandoverForm(request.POST)).is_valid():
        return HttpResponse(status=400)
    written = handover.write(site, request.user.get_username(), **form.cleaned_data)
    return HttpResponse(status=204 if written else 409)
