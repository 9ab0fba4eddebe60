"""How long cameras go unwatched when their worker is killed or stopped.

python -m benchmarks.failover. Exits with 1 if a target is missed.
"""

import json
import signal
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.fleet import Fleet, signal_all
from tests.support.processes import wait_for

ROUNDS = 3
TARGETS_S = {signal.SIGKILL: 15, signal.SIGTERM: 2}  # until another worker holds them
WATCHED_ANEW = "SELECT 1 FROM cameras_camera WHERE analysed_at > leased_at"


def once(fleet: Fleet, number: signal.Signals) -> tuple[float, float]:
    worker, began_s = fleet.workers[0], time.monotonic()
    signal_all(worker, number)
    wait_for(lambda: fleet.shares() == [4])
    moved_s = time.monotonic() - began_s
    wait_for(lambda: len(fleet.rows(WATCHED_ANEW)) == len(fleet.cameras))
    watched_s = time.monotonic() - began_s
    worker.popen.wait()
    worker.start()
    fleet.settle()
    return round(moved_s, 1), round(watched_s, 1)


def main() -> None:
    found = {}
    with TemporaryDirectory() as folder, Fleet(Path(folder)) as fleet:
        fleet.up()
        for number in TARGETS_S:
            moved, watched = zip(*(once(fleet, number) for _ in range(ROUNDS)), strict=True)
            found[number.name] = {"moved_s": max(moved), "analysed_s": max(watched)}
    print(json.dumps(found))
    sys.exit(any(found[number.name]["moved_s"] > most for number, most in TARGETS_S.items()))


if __name__ == "__main__":
    main()
