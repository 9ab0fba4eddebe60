"""Responses that a browser saves as a file."""

from collections.abc import AsyncIterator, Callable, Iterator
from tempfile import TemporaryFile
from typing import IO

from asgiref.sync import sync_to_async
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header


def headers(name: str, content_type: str) -> dict[str, str | None]:
    return {
        "Content-Type": content_type,
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "no-store",
    }


def download(content: bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(content, headers=headers(name, content_type))


def written(write: Callable[[IO[bytes]], None]) -> Iterator[bytes]:
    """For a format that must be whole before its first byte is sent."""
    with TemporaryFile() as file:
        write(file)
        file.seek(0)
        yield from iter(lambda: file.read(2**18), b"")


def streamed(chunks: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    """Under ASGI, Django would gather a plain iterator in memory before sending any of it."""

    async def pulled() -> AsyncIterator[bytes]:
        while chunk := await sync_to_async(lambda: next(chunks, b""))():
            yield chunk

    return StreamingHttpResponse(pulled(), headers=headers(name, content_type))
