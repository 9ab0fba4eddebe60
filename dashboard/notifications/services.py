"""Apprise, held to sending. Nothing that it says is quoted, since that may hold the address's secrets."""

import re
import socket
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext_noop
lazy import apprise
lazy from apprise.apprise import set_pool_size
lazy from apprise.attachment.memory import AttachMemory

from dashboard.notifications.messages import Message
from detector.sources import Networks

SEND_WITHIN_S, MOST_AT_ONCE = 20, 1000
NOT_AN_ADDRESS = gettext_noop("This is no address that Apprise knows, or a part of it is missing.")
NO_MAIL_SERVER = gettext_noop(
    "No mail server is set. Set SITESAFETY_SMTP_URL, or write a whole mailtos:// address."
)
BARRED = gettext_noop("It leads to a link-local address.")
LOST = gettext_noop("The address was saved under another secret key. Enter it again.")
UNREACHED = gettext_noop("The service could not be reached, or refused the message.")
REFUSED = gettext_noop("The service answered with an error.")


class Undeliverable(Exception):
    """Its text is in English, and safe to show."""


def asset() -> apprise.AppriseAsset:
    """An address can neither read this machine's files nor have anything fetched."""
    return apprise.AppriseAsset(
        app_id="SiteSafety",
        app_desc="SiteSafety",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        image_path_mask=False,
        allow_path=[],
        allow_url=[],
        pgp_autogen=False,
        pem_autogen=False,
    )


def through_our_mail_server(recipient: str) -> str:
    if not settings.SMTP_URL:
        raise Undeliverable(NO_MAIL_SERVER)
    options = settings.MAILERS["default"]["OPTIONS"]
    mode = "ssl" if options["use_ssl"] else "starttls" if options["use_tls"] else "insecure"
    query = {
        "smtp": options["host"],
        "mode": mode,
        "from": settings.DEFAULT_FROM_EMAIL,
        "to": recipient,
    }
    scheme = "mailto" if mode == "insecure" else "mailtos"
    port = "" if options["port"] or mode == "ssl" else ":25"
    return (
        f"{scheme}://{urlsplit(settings.SMTP_URL).netloc}{port}?{urlencode(query, quote_via=quote)}"
    )


def as_webhook(url: str) -> str:
    """Apprise passes on only those parameters that begin with a dash."""
    parts = urlsplit(url)
    query = urlencode([(f"-{k}", v) for k, v in parse_qsl(parts.query, True)], quote_via=quote)
    return parts._replace(scheme=parts.scheme.replace("http", "json"), query=query).geturl()


def check_hosts(service: Any) -> None:
    # Where a service takes no host, Apprise keeps a secret in its place, which no resolver may see.
    own = service.host if "host" in service.template_tokens else None
    for host in filter(None, [own, getattr(service, "smtp_host", None)]):
        with suppress(OSError, UnicodeError):
            found = socket.getaddrinfo(host.strip("[]"), None)
            if not all(Networks().admit(str(address[0])) for *_, address in found):
                raise Undeliverable(BARRED)


def service_at(url: str) -> Any:
    """Besides Apprise's addresses, a bare e-mail address and any web address will do."""
    with suppress(ValidationError):
        validate_email(url)
        url = through_our_mail_server(url)
    service = None
    with suppress(ValueError):
        service = apprise.Apprise.instantiate(url, asset())
        if service is None and url.lower().startswith(("http://", "https://")):
            service = apprise.Apprise.instantiate(as_webhook(url), asset())
    if service is None:
        raise Undeliverable(NOT_AN_ADDRESS)
    check_hosts(service)
    service.redirects = False
    return service


@cache
def widen_pool() -> None:
    """All sends share it, and waiting in it counts against their time, so those that hang could fill it."""
    set_pool_size(MOST_AT_ONCE)


def send(url: str | None, message: Message) -> str:
    """Why it failed; nothing if it was delivered."""
    if url is None:
        return LOST
    try:
        service = service_at(url)
    except Undeliverable as error:
        return str(error)
    widen_pool()
    picture = None
    if message.jpeg and service.attachment_support:
        picture = AttachMemory(message.jpeg, "snapshot.jpg", "image/jpeg")
    with apprise.Apprise(service, service.asset).notify(
        message.body, message.title, message.level, "text", attach=picture, timeout=SEND_WITHIN_S
    ) as result:
        if result:
            return ""
        said = " ".join(entry.message for entry in result.logs())
    status = re.search(r"error=([1-5]\d\d)\b", said)
    return f"{REFUSED}\nHTTP {status[1]}" if status else UNREACHED
