"""The cameras that `serve` is asked for on its command line. They go to the first site."""

from collections.abc import Iterable
from dataclasses import replace

from django.conf import settings

from dashboard.audit import log
from dashboard.cameras import addresses, paths
from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera
from dashboard.sites.models import Site
from detector.sources import Networks
lazy from detector.video import demo


def parse(source: str) -> Address:
    if "://" not in source:
        return addresses.parse_file(source)
    address = addresses.parse_url(source)
    addresses.check_host(address, Networks())
    addresses.check_credentials(address)
    return address


def register(wanted: Iterable[Address], *, is_demo: bool = False) -> None:
    """An address that is registered already keeps its name, its rules and any saved password."""
    site = Site.objects.first_or_new()
    known = {c.source.location: c for c in Camera.objects.filter(is_demo=is_demo) if c.source}
    for address in wanted:
        name = ("Demo " if is_demo else "") + paths.suggested_name(
            address.location, address.password
        )
        new = Camera(site=site, name=site.cameras.free_name(name), is_demo=is_demo, pans=is_demo)
        camera = known.setdefault(address.location, new)
        before = camera.settings() if camera.pk else {}
        if stored := camera.source:
            address = replace(address, substream=stored.substream) if address.username else stored
        camera.set_address(address)
        camera.enabled = True
        subject = f"Camera {camera}"
        if (
            log.record_change(log.COMMAND_LINE, camera.site, subject, before, camera.settings())
            or address != stored
        ):
            camera.save_settings()


def set_demo(*, wanted: bool) -> None:
    if not wanted:
        Camera.objects.filter(is_demo=True).delete()
        return
    files = {settings.DATA_DIR / "demo" / f"{s.__name__}.mp4": s for s in (demo.gate, demo.yard)}
    for path, scene in files.items():
        demo.compose(scene, path)
    register((Address(str(path)) for path in files), is_demo=True)
