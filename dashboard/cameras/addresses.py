"""Camera addresses, kept apart from the credentials that people paste with them."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Address
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from detector.sources import Networks

SCHEMES = ("rtsp", "rtsps", "http", "https")
MAX_LENGTH = 2000
MAX_RTSP_CREDENTIALS = 127  # once encoded; FFmpeg cuts off the rest
URL = re.compile(
    r"(?P<scheme>[a-zA-Z]+)://(?:(?P<user>[^:]*?)(?::(?P<password>.*))?@)?(?P<rest>[^@]*)"
)
# What precedes the last @ reads as a host with a path, so that @ may be a part of the path.
AMBIGUOUS = re.compile(
    r"""\w+://(
        [^:@]*[/?\[] | [^:@]*:\d+[/?]     # at the start
        | .*@([\w-]+[.:]\S*?|\[\S*?)[/?]  # after a login
        | .*@.*/.*=                       # with a parameter
    ).*@""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Address:
    """A path may hold a password too, so only `shown` in paths.py is fit to be read."""

    location: str = field(repr=False)  # a URL without credentials, or a file's absolute path
    username: str = ""
    password: str = field(default="", repr=False)
    substream: str = field(default="", repr=False)  # a URL on the same host

    @property
    def credentials(self) -> str:
        return f"{quote(self.username, safe='')}:{quote(self.password, safe='')}"

    @property
    def urls(self) -> tuple[str, ...]:
        """With credentials, for the worker alone. The one to be analysed comes first."""
        prefix = f"://{self.credentials}@" if self.username or self.password else "://"
        return tuple(
            url.replace("://", prefix, 1) for url in (self.substream, self.location) if url
        )

    @property
    def is_file(self) -> bool:
        return "://" not in self.location

    @property
    def host(self) -> str:
        return "" if self.is_file else urlsplit(self.location).netloc.lower()

    @property
    def origin(self) -> str:
        return f"{urlsplit(self.location).scheme}://{urlsplit(self.location).netloc}"

    @property
    def path(self) -> str:
        """With any parameters."""
        return "" if self.is_file else self.location[len(self.origin) :]

    @property
    def fingerprint(self) -> str:
        login = f"{self.credentials}@{self.location}"
        return salted_hmac("sitesafety.camera-logins", login, algorithm="sha256").hexdigest()


def parse_url(text: str) -> Address:
    """No error quotes the text, which may hold a password."""
    match = URL.fullmatch(text.strip()) if len(text) <= MAX_LENGTH else None
    if not match or match["scheme"].lower() not in SCHEMES:
        raise ValidationError(
            _("Enter an address that starts with rtsp://, rtsps://, http:// or https://.")
        )
    if AMBIGUOUS.match(match[0]):
        raise ValidationError(
            _(
                "It is unclear where the password ends. Write an @ in the path as %40, "
                "or leave the password out of the address."
            )
        )
    location = f"{match['scheme'].lower()}://{match['rest']}"
    if " " in location or not location.isprintable():
        raise ValidationError(_("An address has no spaces. Write a space in its path as %20."))
    try:
        parts = urlsplit(location)
        usable = parts.port != 0 and re.fullmatch(r"[\w.:%-]+", host := parts.hostname or "")
        if usable and re.fullmatch(r"\d+(\.\d+){3,}", host):
            IPv4Address(host)
    except ValueError:
        usable = False
    if not usable:
        raise ValidationError(
            _(
                "The address needs a valid host (an IPv6 one in brackets), and a port of at most 65535."
            )
        )
    try:
        user, password = (
            unquote(match[part] or "", errors="strict") for part in ("user", "password")
        )
    except UnicodeDecodeError:
        raise ValidationError(
            _("Write a % in the password as %25, or use its own field.")
        ) from None
    if ":" in user or not (user + password).isprintable():
        raise ValidationError(_("Enter the user name and the password in their own fields."))
    return Address(location, user, password)


def parse_file(text: str) -> Address:
    """Any file, for the command line."""
    path = Path(text).expanduser().resolve()
    if not path.is_file():
        name = "that" if re.search("[@=]", text) else text  # a URL that lacks its scheme
        raise ValidationError(f"{name} is neither a file nor an rtsp, rtsps, http or https URL.")
    return Address(str(path))


def in_video_folder(text: str) -> Address | None:
    with suppress(OSError, ValueError):
        if settings.VIDEO_DIR and "://" not in text:
            folder = Path(settings.VIDEO_DIR).resolve()
            path = (folder / text).resolve()
            if path.is_relative_to(folder) and path.is_file():
                return Address(str(path))
    return None


def check_host(address: Address, networks: Networks) -> None:
    """Refuses a barred IP address, however it is written. The worker checks names as it connects."""
    host = urlsplit(address.location).hostname or ""
    try:
        ip = str(
            socket.getaddrinfo(host.partition("%")[0], None, flags=socket.AI_NUMERICHOST)[0][4][0]
        )
    except OSError, UnicodeError:
        return
    if not Networks().admit(ip):
        raise ValidationError(_("Link-local, multicast and unspecified addresses are refused."))
    if not networks.admit(ip):
        raise ValidationError(
            _("This site's cameras must be in %(networks)s."),
            params={"networks": ", ".join(networks.allowed)},
        )


def check_credentials(address: Address) -> None:
    if address.location.startswith("rtsp") and len(address.credentials) > MAX_RTSP_CREDENTIALS:
        raise ValidationError(
            _(
                "RTSP takes %(count)d characters of user name and password together, "
                "and a special one counts as three or more."
            ),
            params={"count": MAX_RTSP_CREDENTIALS - 1},
        )
