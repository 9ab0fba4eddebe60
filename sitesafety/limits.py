"""Refuses a request that is too large at once. Django would first take all of it onto the disk."""

import json
from typing import Any

from channels.auth import AuthMiddlewareStack
from django.urls import reverse

from dashboard.uploads.types import MB, MOST_BYTES, MOST_QUERY_BYTES
from dashboard.weights.types import MOST_WEIGHTS_BYTES

USUAL_BYTES = 4 * MB
FORM_BYTES = MB // 16  # around the file


async def is_logged_in(scope: dict[str, Any]) -> bool:
    async def look(scope: dict[str, Any], *_: object) -> bool:
        return scope["user"].is_authenticated

    return await AuthMiddlewareStack(look)(scope, None, None)


async def most_bytes(scope: dict[str, Any]) -> int:
    if scope["method"] == "POST" and scope["path"] == reverse("api:analyse_image"):
        return MOST_QUERY_BYTES
    large = {
        reverse("uploads"): MOST_BYTES,
        reverse("models"): MOST_WEIGHTS_BYTES,
        reverse("models-images"): MOST_BYTES,
    }
    limit = large.get(scope["path"]) if scope["method"] == "POST" else None
    return limit if limit and await is_logged_in(scope) else USUAL_BYTES


class Limited:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        limit, received = await most_bytes(scope), 0

        async def refuse() -> None:
            body = json.dumps({"detail": f"This address takes at most {limit // MB} MB."}).encode()
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": body})

        async def counted() -> Any:
            nonlocal received
            received += len((message := await receive()).get("body", b""))
            if received <= limit + FORM_BYTES:
                return message
            await refuse()
            return {"type": "http.disconnect"}

        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit + FORM_BYTES:
            await refuse()
        else:
            await self.application(scope, counted, send)
