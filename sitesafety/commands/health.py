"""Exit with 0 if a service on this host is doing its job."""

import argparse
import socket
import sys
import time
lazy from http.client import HTTPConnection

lazy import django
lazy from django.apps import apps
lazy from django.conf import settings
lazy from django.db import DatabaseError

BEAT_SILENCE_S = 60


def web_answers(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    connection.request("GET", "/readyz")
    return connection.getresponse().status == 200


def worker_is_alive() -> bool:
    django.setup()
    workers = apps.get_model("cameras.Worker").objects
    return workers.alive().filter(host=socket.gethostname()).exists()


def beat_is_sending() -> bool:
    return time.time() - settings.BEAT_PULSE.stat().st_mtime < BEAT_SILENCE_S


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("service", choices=["web", "worker", "beat"])
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="of the web service")


def run(arguments: argparse.Namespace) -> int:
    checks = {
        "web": lambda: web_answers(arguments.port),
        "worker": worker_is_alive,
        "beat": beat_is_sending,
    }
    try:
        healthy = checks[arguments.service]()
    except (OSError, DatabaseError) as error:
        sys.exit(f"{arguments.service} is not healthy: {error}")
    if not healthy:
        sys.exit(f"{arguments.service} is not healthy")
    return 0
