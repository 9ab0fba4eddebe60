"""Camera addresses, kept apart from the credentials that people paste with them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from django.core.exceptions import ValidationError

SCHEMES = ("rtsp", "rtsps", "http", "https")
MAX_LENGTH = 2000
# An @ in a path would hide where the password ends, so it must be written %40 there.
URL = re.compile(
    r"(?P<scheme>[a-zA-Z]+)://(?:(?P<user>[^:]*?)(?::(?P<password>.*))?@)?(?P<rest>[^@]*)"
)


@dataclass(frozen=True)
class Address:
    location: str  # a URL without credentials, or a file's absolute path
    username: str = ""
    password: str = field(default="", repr=False)

    @property
    def url(self) -> str:
        """With credentials, for FFmpeg alone."""
        if not (self.username or self.password):
            return self.location
        credentials = f"{quote(self.username, safe='')}:{quote(self.password, safe='')}@"
        return self.location.replace("://", f"://{credentials}", 1)

    @property
    def is_file(self) -> bool:
        return "://" not in self.location

    @property
    def host(self) -> str:
        return "" if self.is_file else urlsplit(self.location).netloc

    @property
    def shown(self) -> str:
        """Up to the first parameter, since some cameras take their password as one."""
        if self.is_file:
            return self.location
        return re.sub(r"(\?|[^/?]*=).*", "…", self.location)

    @property
    def suggested_name(self) -> str:
        if self.is_file:
            return Path(self.location).stem
        return self.shown.partition("://")[2].strip("/…")


def parse_url(text: str) -> Address:
    """No error quotes the text, which may hold a password."""
    match = URL.fullmatch(text.strip()) if len(text) <= MAX_LENGTH else None
    if not match or match["scheme"].lower() not in SCHEMES:
        raise ValidationError(
            "Enter an address that starts with rtsp://, rtsps://, http:// or https://."
        )
    location = f"{match['scheme'].lower()}://{match['rest']}"
    if " " in location or not location.isprintable():
        raise ValidationError("An address has no spaces. Write a space in its path as %20.")
    try:
        parts = urlsplit(location)
        usable = parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ValidationError(
            "The address needs a host, and its port must be a number up to 65535."
        )
    return Address(location, unquote(match["user"] or ""), unquote(match["password"] or ""))


def parse_file(text: str) -> Address:
    path = Path(text).expanduser().resolve()
    if not path.is_file():
        name = "that" if "@" in text else text  # a URL that lacks its scheme
        raise ValidationError(f"{name} is neither a file nor an rtsp, rtsps, http or https URL.")
    return Address(str(path))
