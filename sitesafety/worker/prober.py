"""Carries out the camera tests that pages have asked for."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from django.utils import timezone

from dashboard.cameras import probes
from dashboard.cameras.types import ProbeOrder, StreamFacts
from dashboard.zones.models import plans_of
from detector.rules import Rules
from detector.sources import Problem
from sitesafety.worker.child import Child
from sitesafety.worker.messages import Conceal

AT_ONCE = 4
LIMIT_S = 45

type Outcome = tuple[list[StreamFacts], bytes]


class Prober:
    def __init__(self, conceal: Callable[[Conceal], bytes]) -> None:
        self.conceal, self.pool = conceal, ThreadPoolExecutor(AT_ONCE)
        self.running: dict[ProbeOrder, tuple[Child, Future[Outcome]]] = {}

    def tick(self) -> None:
        for order, (_, future) in list(self.running.items()):
            if future.done():
                del self.running[order]
                probes.finish(order, *future.result())
        for order in probes.take(AT_ONCE - len(self.running)):
            plan = plans_of([order.camera_id])[order.camera_id]
            rules = plan.apply(Rules(blur_faces=order.blur_faces), timezone.now())
            child = Child("sitesafety.worker.probe:main")
            self.running[order] = child, self.pool.submit(self.run, child, order, rules)

    def run(self, child: Child, order: ProbeOrder, rules: Rules) -> Outcome:
        child.send(order.source)
        streams, picture = child.receive(LIMIT_S) or ([StreamFacts(Problem.NO_PICTURES)], None)
        child.kill()
        return streams, b"" if picture is None else self.conceal(Conceal(order.id, picture, rules))

    def stop(self) -> None:
        for child, _ in self.running.values():
            child.process.kill()
        self.pool.shutdown()
