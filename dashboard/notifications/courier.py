"""Empties the outbox. One runs in every worker and web process, so no single death silences the site.

It needs no broker: word of a fall must go out while Redis is away, and of a dead worker when that was
the only one.
"""

import threading
import time
from collections import Counter
from collections.abc import Sequence

from django.db import connection

from dashboard.background import attempt
from dashboard.notifications import messages, outbox, sentry, services
from dashboard.notifications.models import Notification

TICK_S, SENTRY_EVERY_S = 1, 5
AT_ONCE_PER_CONTACT = 6  # one more than there are batched events, so that a fall always finds room
STOPPING_LIMIT_S = 1


class Courier:
    def __init__(self) -> None:
        self.nudged, self.stopping = threading.Event(), False
        self.sending: dict[threading.Thread, int] = {}  # with its contact
        self.thread = threading.Thread(target=self.run, name="courier")
        self.thread.start()

    def nudge(self) -> None:
        self.nudged.set()

    def run(self) -> None:
        looked_s = time.monotonic()
        while not self.stopping:
            attempt(self.dispatch)
            if time.monotonic() - looked_s >= SENTRY_EVERY_S:
                looked_s = time.monotonic()
                attempt(sentry.look)
            self.nudged.wait(TICK_S)
            self.nudged.clear()
        connection.close()

    def busy_contacts(self) -> list[int]:
        self.sending = {thread: pk for thread, pk in self.sending.items() if thread.is_alive()}
        counts = Counter(self.sending.values())
        return [pk for pk, count in counts.items() if count >= AT_ONCE_PER_CONTACT]

    def dispatch(self) -> None:
        """A thread for each message, so that a service that hangs delays no other."""
        while not self.stopping and (rows := outbox.claim(self.busy_contacts())):
            job = rows, messages.compose(rows)
            thread = threading.Thread(target=self.deliver, args=job, daemon=True)
            self.sending[thread] = rows[0].contact_id
            thread.start()

    def deliver(self, rows: Sequence[Notification], message: messages.Message) -> None:
        error = services.send(rows[0].contact.url, message)
        attempt(lambda: outbox.settle(rows, error))
        connection.close()
        self.nudge()

    def stop(self) -> None:
        """What is cut off on its way is sent again when its claim has run out."""
        self.stopping = True
        self.nudge()
        self.thread.join()
        until_s = time.monotonic() + STOPPING_LIMIT_S
        for thread in self.sending:
            thread.join(max(0, until_s - time.monotonic()))
