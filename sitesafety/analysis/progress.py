"""Progress on stderr: bars in a terminal, and a plain line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager

from tqdm import tqdm

BAR = "{desc}: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} {unit} [{elapsed}<{remaining}]"
LOG_EVERY_S = 5


@contextmanager
def progress(
    label: str, total: float | None, unit: str, initial: float = 0
) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how much is done."""
    of_total = f" of {total:.0f}" if total else ""
    log_at_s = began_s = time.monotonic()

    def left(done: float) -> str:
        if not (total and initial < done < total and time.monotonic() - began_s > 1):
            return ""
        left_s = (time.monotonic() - began_s) * (total - done) / (done - initial)
        return f", {tqdm.format_interval(left_s)} left"

    def advance(done: float) -> None:
        nonlocal log_at_s
        if not bar.disable:
            bar.update(min(done, total or done) - bar.n)
        elif time.monotonic() >= log_at_s or done == total:
            print(f"{label}: {done:.0f}{of_total} {unit}{left(done)}", file=sys.stderr)
            log_at_s = time.monotonic() + LOG_EVERY_S

    bar_format = BAR if total else "{desc}: {n:.0f} {unit}"
    with tqdm(
        desc=label,
        total=total,
        unit=unit,
        initial=initial,
        leave=False,
        disable=None,
        bar_format=bar_format,
    ) as bar:
        yield advance


def counted[Thing](things: Iterable[Thing], unit: str, label: str = "Progress") -> Iterator[Thing]:
    with progress(label, len(things) if isinstance(things, Sized) else None, unit) as advance:
        for done, thing in enumerate(things, 1):
            yield thing
            advance(done)
