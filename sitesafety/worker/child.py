"""A spawned process with a pipe to it. It ends when the pipe closes, so it never outlives the worker."""

import multiprocessing
import pkgutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

SPAWN = multiprocessing.get_context("spawn")  # neither CUDA nor threads survive a fork


def run(target: str, pipe: Connection, *arguments: object) -> None:
    # Ctrl-C and service managers signal the whole group; the worker decides the order of stopping.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        pkgutil.resolve_name(target)(pipe, *arguments)


class Child:
    def __init__(self, target: str, *arguments: object) -> None:
        """`target` is named, not passed, so that the worker need not import what the child does."""
        self.pipe, far_end = SPAWN.Pipe()
        self.process = SPAWN.Process(target=run, args=(target, far_end, *arguments))
        self.process.start()
        far_end.close()
        self.started_s = self.heard_s = time.monotonic()
        self.orders: object = {}
        # Sending must not block, or two large messages that cross would wait for each other.
        self.sender = ThreadPoolExecutor(1)

    def send(self, message: object) -> None:
        self.sender.submit(self.pipe.send, message)

    def order(self, orders: object) -> None:
        """Tells the child all that it should be doing, if that has changed."""
        if orders != self.orders:
            self.orders = orders
            self.send(orders)

    def receive(self, timeout_s: float) -> Any:
        """Its next message, if one comes in time."""
        try:
            if not self.pipe.poll(timeout_s):
                return None
            message = self.pipe.recv()
        except EOFError, OSError:
            self.process.join(timeout_s)
            return None
        self.heard_s = time.monotonic()
        return message

    def is_alive(self) -> bool:
        return self.process.is_alive()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.sender.shutdown(cancel_futures=True)
        self.pipe.close()
