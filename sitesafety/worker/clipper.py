"""Takes each clip's packets from its decoder at once, and has them rendered when there is time."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from dashboard.incidents.types import ClipRecord
from detector.video.ring import Footage, bytes_in
from sitesafety.worker.child import Child
from sitesafety.worker.messages import ClipOrder, Cut
from sitesafety.worker.records import wall_time

log = logging.getLogger(__name__)

CUTTING_LIMIT_S, RENDERING_LIMIT_S = 10, 300
MOST_WAITING_BYTES = 256 * 2**20
IDLE_S = 60  # then the renderer's memory is given back


class Clipper:
    def __init__(self, on_clip: Callable[[ClipRecord], None]) -> None:
        self.on_clip, self.cutter = on_clip, ThreadPoolExecutor(1)
        self.waiting: list[tuple[ClipOrder, Footage]] = []  # falls first, then the oldest
        self.changed, self.stopped = threading.Condition(), False
        self.renderer: Child | None = None
        self.thread = threading.Thread(target=self.work, name="clips")
        self.thread.start()

    def take(self, order: ClipOrder, decoder: Child) -> None:
        self.cutter.submit(self.cut, order, decoder)

    def cut(self, order: ClipOrder, decoder: Child) -> None:
        times_s = order.overlays[0].time_s, order.overlays[-1].time_s
        decoder.send(Cut(order.id, order.slot_name, *times_s))
        while answer := decoder.receive(CUTTING_LIMIT_S):
            if answer[0] == order.id:  # and not a late one to an earlier order
                self.queue(order, answer[1])
                return
        log.warning("A clip is lost, since its decoder did not answer")

    def queue(self, order: ClipOrder, footage: Footage) -> None:
        with self.changed:
            self.waiting.append((order, footage))
            self.waiting.sort(key=lambda job: not job[0].is_urgent)
            while sum(bytes_in(job[1]) for job in self.waiting) > MOST_WAITING_BYTES:
                self.waiting.pop()
                log.warning("A clip is left out, since too many are waiting")
            self.changed.notify()

    def work(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.waiting or self.stopped, IDLE_S)
                job = self.waiting.pop(0) if self.waiting and not self.stopped else None
                if job:
                    renderer = self.renderer or Child("sitesafety.worker.renderer:main")
                    self.renderer = renderer
            if not (job and self.render(renderer, *job)) and self.renderer:
                with self.changed:
                    self.renderer.kill()
                    self.renderer = None
            if self.stopped and not self.renderer:
                return

    def render(self, renderer: Child, order: ClipOrder, footage: Footage) -> bool:
        renderer.send((footage, order.overlays))
        first_s, video = renderer.receive(RENDERING_LIMIT_S) or (None, b"")
        if first_s is None:
            log.warning("A clip could not be rendered")
            return False
        self.on_clip(ClipRecord(order.id, order.incident_ids, wall_time(first_s), video))
        return True

    def stop(self) -> None:
        self.cutter.shutdown(cancel_futures=True)
        with self.changed:
            self.stopped = True
            self.changed.notify()
            if self.renderer:
                self.renderer.process.kill()
        self.thread.join()
