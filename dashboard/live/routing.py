from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.urls import path, re_path

from dashboard.live.consumers import LiveConsumer

refuse = WebsocketDenier.as_asgi()
live = [
    path(f"ws/live/{code}/", LiveConsumer.as_asgi(), {"language": code})
    for code, _ in settings.LANGUAGES
]
routes = AuthMiddlewareStack(URLRouter([*live, re_path("", refuse)]))


def is_same_origin(scope: dict[str, Any]) -> bool:
    """Browsers send cookies with other sites' sockets too. Only other programs send no origin."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    if (origin := headers.get(b"origin")) is None:
        return True
    return origin in settings.CSRF_TRUSTED_ORIGINS or origin.partition("://")[2] == headers.get(
        b"host"
    )


async def sockets(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await (routes if is_same_origin(scope) else refuse)(scope, receive, send)
