"""Translates English that was written elsewhere: by the detector, or by a worker into a row."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django import template
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_noop, override

register = template.Library()

# Listed only for `makemessages` to find. A test holds them to their sources.
FROM_THE_DETECTOR = (
    gettext_noop("No helmet"),
    gettext_noop("No gloves"),
    gettext_noop("No belt"),
    gettext_noop("No work clothes"),
    gettext_noop("Fall"),
    gettext_noop("Person down"),
    gettext_noop("Intrusion"),
    gettext_noop("Helmet"),
    gettext_noop("Gloves"),
    gettext_noop("Belt"),
    gettext_noop("Work clothes"),
    gettext_noop("Wrong password: the camera refused the user name or password"),
    gettext_noop("Wrong user: the camera forbids this one to see the stream"),
    gettext_noop("Wrong path: the camera has no stream there"),
    gettext_noop("Unreachable: the host's name is not known"),
    gettext_noop("Unreachable: the camera refused the connection"),
    gettext_noop("Unreachable: the camera does not answer"),
    gettext_noop("The camera has no valid certificate, or no TLS on this port"),
    gettext_noop("Refused: it leads to a link-local address, or outside the camera networks"),
    gettext_noop("Refused: it leads to a protocol that is not the camera's"),
    gettext_noop("This address does not give a video stream"),
    gettext_noop("The file does not exist"),
    gettext_noop("The stream gives no pictures"),
    gettext_noop("The stream ended"),
    gettext_noop("not an image or video, or too damaged to open"),
    gettext_noop("it holds no video"),
    gettext_noop("its video codec is not supported"),
    gettext_noop("none of its frames can be decoded"),
    gettext_noop("larger than 120 megapixels"),
    gettext_noop("longer than 60 minutes"),
    gettext_noop("its pictures are larger than 4K"),
    gettext_noop("not a safetensors file"),
    gettext_noop("its tensors fit neither the detector nor the pose network"),
    gettext_noop("it does not state an input size from 64 to 1280 that is a multiple of 32"),
    gettext_noop("it was trained for other classes"),
    gettext_noop("some of its numbers are infinite or undefined"),
    gettext_noop("they do not find the man in a sample photo, or not his joints"),
)
WEEKDAYS = (
    gettext_noop("Mon"),
    gettext_noop("Tue"),
    gettext_noop("Wed"),
    gettext_noop("Thu"),
    gettext_noop("Fri"),
    gettext_noop("Sat"),
    gettext_noop("Sun"),
)


@contextmanager
def in_english() -> Iterator[None]:
    """For what is stored. As a decorator, `override` itself would share its state among threads."""
    with override("en"):
        yield


@register.filter
def listed(items: Iterable[object]) -> str:
    return gettext(", ").join(map(str, items))


@register.filter
def time_element(at: datetime, zone: str) -> str:
    """For a time within a translated sentence, where nothing can be included."""
    return render_to_string("parts/time.html", {"at": at, "zone": zone})


@register.filter
def translated(english: str) -> str:
    """Line by line. A line that has no translation stays as it is."""
    return " ".join(map(gettext, english.splitlines()))
