"""The cameras that `serve` is asked for on its command line."""

from collections.abc import Iterable

from django.conf import settings

from dashboard.cameras.addresses import Address, parse_file, parse_url
from dashboard.cameras.models import Camera
lazy from detector.video import demo


def parse(source: str) -> Address:
    return parse_url(source) if "://" in source else parse_file(source)


def register(addresses: Iterable[Address]) -> None:
    """An address that is registered already keeps its name and its rules."""
    for address in addresses:
        camera = Camera.objects.filter(address=address.location).first()
        camera = camera or Camera(name=Camera.objects.free_name(address.suggested_name))
        camera.set_address(address)
        camera.enabled = True
        camera.save_settings()


def set_demo(*, wanted: bool) -> None:
    if not wanted:
        Camera.objects.filter(is_demo=True).delete()
        return
    for scene in (demo.gate, demo.yard):
        path = settings.DATA_DIR / "demo" / f"{scene.__name__}.mp4"
        demo.compose(scene, path)
        name = Camera.objects.free_name(f"Demo {scene.__name__}")
        Camera.objects.get_or_create(address=str(path), is_demo=True, defaults={"name": name})
