"""For threads that use the database outside any request."""

import logging
from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import connection

log = logging.getLogger(__name__)


def attempt(job: Callable[[], object]) -> None:
    """A job that fails is left for its loop's next round, and the loop goes on."""
    try:
        job()
    except DatabaseError as error:
        log.warning("The database is not available: %s", error)
    except Exception:
        log.exception("%s failed", getattr(job, "__name__", "A job"))
    finally:
        if connection.vendor != "sqlite":
            connection.close()  # back to the pool, which replaces broken connections
