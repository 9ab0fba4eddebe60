"""Whether the servers that the system needs answer."""

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
lazy import redis

WITHIN_S = 2


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True


def ping_redis(url: str) -> None:
    with redis.from_url(url, socket_timeout=WITHIN_S, socket_connect_timeout=WITHIN_S) as client:
        client.ping()


def redis_answers() -> bool | None:
    """None where none is used."""
    if not settings.REDIS_URL:
        return None
    try:
        ping_redis(settings.REDIS_URL)
    except redis.RedisError:
        return False
    return True
