"""OpenVINO on the CPU, from networks that are converted once and cached."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import openvino as ov
from filelock import FileLock
from platformdirs import user_cache_path

from detector.runtimes.base import Network, Runtime
from detector.weights import Models

# Raise this when `detector.networks.inference` changes what goes in or comes out.
GRAPH_VERSION = 1
BATCH_LIMIT = 4


def converted(models: Models) -> Path:
    """The folder with both networks in OpenVINO's format."""
    cache = Path(os.environ.get("SITESAFETY_CACHE_DIR") or user_cache_path("sitesafety"))
    release = ov.get_version().partition("-")[0]
    folder = (
        cache / f"openvino-{release}-{GRAPH_VERSION}-{models.detector.digest}-{models.pose.digest}"
    )
    if folder.exists():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "conversion.lock"), TemporaryDirectory(dir=cache) as scratch:
        if not folder.exists():
            # In a process of its own, so that torch's memory is given back.
            draft = Path(scratch, "draft")
            paths = [models.detector.path, models.pose.path, draft]
            subprocess.run(
                [sys.executable, "-P", "-m", "detector.runtimes.conversion", *paths], check=True
            )
            draft.rename(folder)
    return folder


def openvino_runtime(models: Models) -> Runtime:
    core, folder = ov.Core(), converted(models)

    def load(name: str, size: int) -> Network:
        # Unpinned, since decoders share these cores.
        model = core.compile_model(folder / f"{name}.xml", "CPU", {"ENABLE_CPU_PINNING": False})
        request = model.create_infer_request()
        return Network(
            lambda pictures: request.infer(pictures, share_inputs=True)[0], size, BATCH_LIMIT
        )

    precision = core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name()
    return Runtime(
        f"CPU (OpenVINO, {precision})",
        load("detector", models.detector.size),
        load("pose", models.pose.size),
    )
