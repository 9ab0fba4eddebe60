"""The stream paths of common makes, and how much of any path may be shown."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.utils.translation import gettext_noop

# The main stream and the substream, for the channel `n`.
MAKES = {
    "Axis": (
        "/axis-media/media.amp?camera={n}",
        "/axis-media/media.amp?camera={n}&resolution=1280x720",
    ),
    gettext_noop("Dahua"): (
        "/cam/realmonitor?channel={n}&subtype=0",
        "/cam/realmonitor?channel={n}&subtype=1",
    ),
    gettext_noop("Hanwha"): ("{sensor}/profile2/media.smp", "{sensor}/profile3/media.smp"),
    gettext_noop("Hikvision"): ("/Streaming/Channels/{n}01", "/Streaming/Channels/{n}02"),
    "Reolink": ("/Preview_{n:02}_main", "/Preview_{n:02}_sub"),
    gettext_noop("Uniview"): ("/media/video1", "/media/video2"),
    gettext_noop("Uniview recorder"): ("/unicast/c{n}/s0/live", "/unicast/c{n}/s1/live"),
}
WORDS = """
    amp api av axis bin c cam camera cgi ch channel channels flv fps h hd high hls id index isapi live low
    m3u8 main media mjpeg mjpg mp4 onvif playlist preview profile realmonitor resolution rtsp s sd sdp smp
    stream streaming sub subtype type unicast video
"""
HIDDEN = "…"
LONGEST_PART, MOST_CHANNELS = 40, 256


def paths_of(make: str, channel: int) -> list[str]:
    sensor = f"/{channel - 1}" if channel > 1 else ""
    return [path.format(n=channel, sensor=sensor) for path in MAKES[make]]


@cache
def presets() -> dict[str, tuple[str, int]]:
    return {paths_of(make, n)[0]: (make, n) for make in MAKES for n in range(MOST_CHANNELS, 0, -1)}


def preset_of(path: str) -> tuple[str, int] | None:
    """The make and the channel whose main stream this is."""
    return presets().get(path)


def shown(location: str, name: str = "", password: str = "") -> str:
    """Some cameras take a password in the path, and no pattern finds all of those.

    So a path is shown only as far as it is made of the usual words, small numbers and the camera's name.
    """
    if "://" not in location:
        return location
    known = "|".join(map(re.escape, [*WORDS.split(), *re.findall(r"[^\W\d_]+", name)]))
    harmless = re.compile(rf"(?i)({known}|(\d{{1,3}}|\d\d0\d|\d+x\d+)(?!\d)|[/?&=._-])*")
    url = urlsplit(location)
    text = f"{url.scheme}://{url.netloc}"
    for part in re.split(r"(?=[/?&])", location[len(text) :]):
        if (
            len(part) > LONGEST_PART
            or not harmless.fullmatch(part)
            or (password and password in unquote(part))
        ):
            return text + part[0] + HIDDEN
        text += part
    return text


def suggested_name(location: str, password: str) -> str:
    if "://" not in location:
        return Path(location).stem
    return shown(location, password=password).partition("://")[2].strip(f"/?&{HIDDEN}")
