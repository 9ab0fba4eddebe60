"""OpenVINO on the CPU, from networks that are converted once and cached."""

import os
import subprocess
import sys
from pathlib import Path

import openvino as ov
from filelock import FileLock
from platformdirs import user_cache_path

from detector.errors import Unusable
from detector.runtimes.base import Network, Runtime
from detector.weights import Models, Weights

# Raise this when `detector.networks.inference` changes what goes in or comes out.
GRAPH_VERSION = 1
BATCH_LIMIT = 4


def cached(name: str, weights: Weights) -> Path:
    cache = Path(os.environ.get("SITESAFETY_CACHE_DIR") or user_cache_path("sitesafety"))
    release = ov.get_version().partition("-")[0]
    return cache / f"openvino-{release}-{GRAPH_VERSION}" / f"{name}-{weights.digest[:16]}.xml"


def convert_missing(models: Models) -> None:
    def missing() -> list[str]:
        pairs = ((name, w, cached(name, w)) for name, w in models.weights.items())
        return [
            str(part)
            for name, w, path in pairs
            if not path.exists()
            for part in (name, w.path, path)
        ]

    if not (jobs := missing()):
        return
    with FileLock(Path(jobs[-1]).with_name("conversion.lock")):
        if jobs := missing():
            # In a process of its own, so that torch's memory is given back.
            command = [sys.executable, "-P", "-m", "detector.runtimes.conversion", *jobs]
            done = subprocess.run(command, stderr=subprocess.PIPE, text=True)
            if done.returncode:
                raise Unusable(f"The networks could not be converted. {done.stderr.strip()}")


def openvino_runtime(models: Models) -> Runtime:
    convert_missing(models)
    core = ov.Core()

    def load(name: str, weights: Weights) -> Network:
        # Unpinned, since decoders share these cores.
        model = core.compile_model(cached(name, weights), "CPU", {"ENABLE_CPU_PINNING": False})
        request = model.create_infer_request()
        return Network(
            lambda pictures: request.infer(pictures, share_inputs=True)[0],
            weights.size,
            BATCH_LIMIT,
        )

    precision = core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name()
    networks = {name: load(name, weights) for name, weights in models.weights.items()}
    return Runtime(f"CPU (OpenVINO, {precision})", models, **networks)
