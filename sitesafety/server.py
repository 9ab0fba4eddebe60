"""Starts the web server, and what must happen before and around it."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack

import uvicorn
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DatabaseError, connections
from django.urls import get_resolver
from filelock import FileLock, Timeout

from dashboard.accounts.models import SetupLink
from dashboard.live import push
from dashboard.notifications.courier import Courier
from sitesafety import startup_cameras
from sitesafety.asgi import application
from sitesafety.environment import SERVE_LOCK
lazy from sitesafety.embedded import embedded_celery

GC_AFTER_OBJECTS = 20_000


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        sys.exit(f"Cannot listen: {error.strerror}. Choose another --port or --host.")


def announce(listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = settings.SITE_URL or f"http://{host}:{port}"
    print(f"SiteSafety is at {url}/ and keeps its data in {settings.DATA_DIR}", flush=True)
    if path := SetupLink.issue():
        print(
            f"Create the first admin with this link, which works once:\n\n  {url}{path}\n",
            flush=True,
        )


def spare_the_collector() -> None:
    """It would walk all modules whenever a page has made many objects, and stop every socket for that."""
    get_resolver().url_patterns  # noqa: B018  imports the views
    gc.freeze()
    gc.set_threshold(GC_AFTER_OBJECTS)


def serve(host: str, port: int, sources: Sequence[str], *, demo: bool) -> int:
    try:
        addresses = [startup_cameras.parse(source) for source in sources]
    except ValidationError as error:
        sys.exit(f"--camera: {error.messages[0]}")
    server = uvicorn.Server(
        uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            access_log=False,
            ws_max_size=2**14,
            ws_per_message_deflate=False,  # pictures are compressed already
            timeout_graceful_shutdown=3,
        )
    )

    def stop(*_: object) -> None:
        server.should_exit = True

    with ExitStack() as stack:
        try:
            if not settings.REDIS_URL:
                stack.enter_context(FileLock(settings.DATA_DIR / SERVE_LOCK, blocking=False))
            listener = stack.enter_context(listen(host, port))
            call_command("migrate", verbosity=0)
        except Timeout:
            sys.exit(f"SiteSafety is already running on {settings.DATA_DIR}.")
        except DatabaseError as error:
            sys.exit(f"The database cannot be used: {error}")
        startup_cameras.register(addresses)
        startup_cameras.set_demo(wanted=demo)
        announce(listener)
        connections.close_all()
        spare_the_collector()

        # Uvicorn passes a signal on when it has stopped, and the worker must still wind down then.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        runner = stack.enter_context(asyncio.Runner())
        push.use_loop(runner.get_loop())
        if settings.REDIS_URL:
            stack.callback(Courier().stop)  # someone must tell when every worker is dead
        else:
            stack.enter_context(embedded_celery(on_exit=stop))
        runner.run(server.serve([listener]))
    return 0
