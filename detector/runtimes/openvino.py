"""OpenVINO on the CPU, from networks that are converted once and cached."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import numpy as np
import openvino as ov
from filelock import FileLock

from detector.cache import cache_dir, checksum
from detector.errors import Unusable
from detector.runtimes.base import Network, Runtime
from detector.types import Floats, Picture
from detector.weights import Models, Weights

# Raise this when `detector.networks.inference` or the conversion changes.
GRAPH_VERSION = 2
MOST_THREADS, PICTURES_PER_THREAD = 8, 2


def cached(name: str, weights: Weights) -> Path:
    release = ov.get_version().partition("-")[0]
    return cache_dir() / f"openvino-{release}-{GRAPH_VERSION}" / f"{name}-{weights.digest[:16]}.xml"


def is_sound(path: Path) -> bool:
    """Damaged weights may still load, and would then see nobody."""
    try:
        return path.with_suffix(".sha256").read_text() == checksum(path)
    except (FileNotFoundError, UnicodeDecodeError):
        return False


def convert_missing(models: Models) -> None:
    def missing() -> list[str]:
        pairs = ((name, w, cached(name, w)) for name, w in models.weights.items())
        return [
            str(part)
            for name, w, path in pairs
            if not is_sound(path)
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


def network(core: ov.Core, path: Path, size: int) -> Network:
    """A thread to each picture, which takes a third less processor time than all threads on one."""
    threads = min(MOST_THREADS, len(os.sched_getaffinity(0)))
    # Unpinned, since decoders share these cores.
    settings = {
        "NUM_STREAMS": threads,
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_CPU_PINNING": False,
    }
    model = core.compile_model(path, "CPU", settings)
    requests = [model.create_infer_request() for _ in range(threads)]

    def forward(pictures: Picture) -> Floats:
        outputs = []
        for group in batched(pictures, threads):
            for number, picture in enumerate(group):
                requests[number].start_async(picture[None])
            for number in range(len(group)):
                requests[number].wait()
                outputs.append(requests[number].get_output_tensor().data[0].copy())
        return np.stack(outputs)

    return Network(forward, size, PICTURES_PER_THREAD * threads)


def openvino_runtime(models: Models) -> Runtime:
    convert_missing(models)
    core = ov.Core()
    precision = core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name()
    with ThreadPoolExecutor() as pool:
        loading = {
            name: pool.submit(network, core, cached(name, weights), weights.size)
            for name, weights in models.weights.items()
        }
    networks = {name: future.result() for name, future in loading.items()}
    return Runtime(f"CPU (OpenVINO, int8 and {precision})", models, **networks)
