"""Seconds from `sitesafety serve --demo`, with no cache and no data, to a helmet incident and a fall.

python -m benchmarks.cold_start [COMMAND], where COMMAND is an installed `sitesafety`. Exits with 1
if the target is missed.
"""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.embedded import Server
from tests.support.processes import wait_for

TARGET_S = 45


def main() -> None:
    result = {}
    with TemporaryDirectory() as name:
        folder, began_s = Path(name), time.monotonic()
        command = sys.argv[1] if sys.argv[1:] else "sitesafety"
        with Server(
            folder, "--demo", command=command, SITESAFETY_CACHE_DIR=folder / "cache"
        ) as server:
            for kind in ("no_helmet", "fall"):
                wait_for(lambda kind=kind: (kind, "demo") in server.incidents(), 4 * TARGET_S)
                result[f"{kind}_s"] = round(time.monotonic() - began_s, 1)
    print(json.dumps(result))
    sys.exit(max(result.values()) > TARGET_S)


if __name__ == "__main__":
    main()
