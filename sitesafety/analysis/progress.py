"""Progress on stderr: bars in a terminal, and a plain line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager

from tqdm import tqdm

BAR = "{desc}: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} {unit} [{elapsed}<{remaining}]"
LOG_EVERY_S = 5


@contextmanager
def progress(label: str, total: float | None, unit: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how much is done."""
    of_total = f" of {total:.0f}" if total else ""
    log_at_s = time.monotonic()

    def advance(done: float) -> None:
        nonlocal log_at_s
        if not bar.disable:
            bar.update(min(done, total or done) - bar.n)
        elif time.monotonic() >= log_at_s or done == total:
            print(f"{label}: {done:.0f}{of_total} {unit}", file=sys.stderr)
            log_at_s = time.monotonic() + LOG_EVERY_S

    bar_format = BAR if total else "{desc}: {n:.0f} {unit}"
    with tqdm(
        desc=label, total=total, unit=unit, leave=False, disable=None, bar_format=bar_format
    ) as bar:
        yield advance


def counted[Thing](things: Iterable[Thing], unit: str) -> Iterator[Thing]:
    with progress("Progress", len(things) if isinstance(things, Sized) else None, unit) as advance:
        for done, thing in enumerate(things, 1):
            yield thing
            advance(done)
