"""Loads the wanted weights beside those in use, so that a switch loses no frame and no track."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf

from detector.errors import Unusable
from detector.pipeline import Pipeline
from detector.runtimes import open_runtime
from detector.weights import models_in
from sitesafety.worker.messages import Networks

RETRY_S = 30


def load(networks: Networks, folder: str | None) -> Pipeline:
    try:
        return Pipeline(open_runtime(networks.device, models_in(folder)))
    except OSError as error:
        raise Unusable(f"The weights cannot be read: {error}") from None


def first(networks: Networks) -> tuple[Pipeline, str]:
    """With why they are not the wanted ones: the installed weights are better than no watch."""
    try:
        return load(networks, networks.wanted), ""
    except Unusable as error:
        if networks.wanted == networks.installed:
            raise
        return load(networks, networks.installed), str(error)


class Loader:
    def __init__(self, networks: Networks) -> None:
        self.networks, self.thread = networks, ThreadPoolExecutor(1)
        self.pipeline, self.problem = first(networks)
        self.coming: Future[Pipeline] | None = None
        self.retry_s = time.monotonic() + RETRY_S if self.problem else inf

    def want(self, networks: Networks) -> None:
        if self.coming:
            self.coming.cancel()
        self.networks, self.retry_s = networks, inf
        self.coming = self.thread.submit(load, networks, networks.wanted)

    def current(self) -> Pipeline:
        if self.coming and self.coming.done():
            error, done, self.coming = self.coming.exception(), self.coming, None
            self.pipeline = self.pipeline if error else done.result()
            self.problem = str(error or "")
            self.retry_s = time.monotonic() + RETRY_S if error else inf
        elif time.monotonic() >= self.retry_s:
            self.want(self.networks)
        return self.pipeline
