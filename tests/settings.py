"""The real settings, on a folder that is thrown away and never on the developer's own services."""

import os
import tempfile

scratch = tempfile.TemporaryDirectory(prefix="sitesafety-tests-")
os.environ["SITESAFETY_DATA_DIR"] = scratch.name
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for name in ("REDIS_URL", "SITESAFETY_URL", "SITESAFETY_SECRET_KEY", "SITESAFETY_DEVICE"):
    os.environ.pop(name, None)

from sitesafety.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:  # a file, since in memory SQLite locks differently
    DATABASES["default"]["TEST"] = {"NAME": f"{scratch.name}/test.sqlite3"}  # noqa: F405
