"""Answers a request for part of a file, which players make to seek and Django does not."""

import re

from django.core.files import File
from django.http import HttpResponse

ONE_RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))")


def ranged(file: File[bytes], wanted: str, content_type: str) -> HttpResponse:
    """A `Range` header that is not one range of bytes is ignored, as RFC 9110 allows."""
    size, headers = file.size, {"Content-Type": content_type, "Accept-Ranges": "bytes"}
    if not (match := ONE_RANGE.fullmatch(wanted)):
        return HttpResponse(file.read(), headers=headers)
    first, last, tail = match.groups()
    start = max(0, size - int(tail)) if tail else int(first)
    end = min(size, int(last) + 1) if last else size
    if start >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    file.seek(start)
    headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    return HttpResponse(file.read(end - start), status=206, headers=headers)
