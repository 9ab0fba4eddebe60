"""Tests of a camera's address: asked for by a page, carried out by a worker."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext_noop

from dashboard.cameras import encryption
from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera, Probe, Refusal
from dashboard.cameras.types import ProbeOrder, StreamFacts
from dashboard.wording import translated
from detector.sources import Problem, Source

TAKEN_WITHIN, DONE_WITHIN, KEPT_FOR = (
    timedelta(seconds=15),
    timedelta(seconds=90),
    timedelta(minutes=5),
)
NO_WORKER = gettext_noop("No worker took this test. Check that one is running")
STILL_REFUSED = gettext_noop(
    "Wrong password: the camera refused the user name or password. So that it does not lock the "
    "account, the same ones are tried again only after 30 minutes, or when you save"
)


def ask(camera: Camera, address: Address) -> Probe:
    probe = Probe(site=camera.site, camera_id=camera.pk, rotation=camera.rotation)
    probe.sealed_address = encryption.seal(asdict(address))
    if Refusal.objects.standing().filter(fingerprint=address.fingerprint).exists():
        probe.taken, probe.streams = True, [asdict(StreamFacts(STILL_REFUSED))]
    probe.save()
    return probe


def take(most: int) -> list[ProbeOrder]:
    waiting = Probe.objects.filter(taken=False, asked_at__gt=Now() - TAKEN_WITHIN)
    orders = []
    for probe in waiting.select_related("site").order_by("asked_at")[:most]:
        fields = encryption.unseal(probe.sealed_address)
        if fields and waiting.filter(pk=probe.pk).update(taken=True):
            address, site = Address(**fields), probe.site
            source = Source(address.urls, site.networks, probe.rotation)
            orders.append(
                ProbeOrder(probe.pk, probe.camera_id, source, address.fingerprint, site.blur_faces)
            )
    return orders


def finish(order: ProbeOrder, streams: Sequence[StreamFacts], still: bytes) -> None:
    if streams[0].problem == Problem.WRONG_PASSWORD:
        Refusal.objects.note(order.login)
    Probe.objects.filter(pk=order.id).update(streams=[*map(asdict, streams)], still=still)


def outcome(probe: Probe) -> dict[str, Any]:
    """For the page that waits. `streams` is None until there is an answer."""
    limit = DONE_WITHIN if probe.taken else TAKEN_WITHIN
    streams = probe.streams
    if not streams and Probe.objects.filter(pk=probe.pk, asked_at__lte=Now() - limit).exists():
        streams = [asdict(StreamFacts(NO_WORKER))]
    streams = streams and [facts | {"problem": translated(facts["problem"])} for facts in streams]
    still = reverse("probe-still", args=[probe.pk]) if probe.still else None
    return {"url": reverse("probe", args=[probe.pk]), "streams": streams, "still": still}


def forget_old() -> None:
    Probe.objects.filter(asked_at__lt=Now() - KEPT_FOR).delete()
    Refusal.objects.exclude(pk__in=Refusal.objects.standing()).delete()
