"""Inference on a GPU, without decoding: our pipeline against Ultralytics' in batched half precision.

python -m benchmarks.gpu [--cameras N] [--device cpu]. Exits with 1 if a target is missed. It needs only
torch, OpenCV and Ultralytics. The CPU is for trying the script out.
"""

import argparse
import json
import time
from statistics import geometric_mean

from benchmarks import stock
from detector.frames import Frame
from detector.pipeline import FRAMES_PER_SECOND, Pipeline
from detector.rules import Rules
from detector.runtimes.pytorch import pytorch_runtime
from detector.scene import Scene
from detector.types import Picture
from detector.video import actors
from detector.vocabulary import Item
from detector.weights import SHIPPED

SETTLING_S, PEER_SIZE = 5, 640
TARGETS = {"vs_ultralytics": 3, "quiet_cameras": 200}


def ours_s(device: str, pictures: list[Picture], cameras: int) -> float:
    """Seconds of one process for each second of one camera. No two cameras are in step."""
    pipeline = Pipeline(pytorch_runtime(SHIPPED, device))
    watched = [Scene(Rules((Item.HELMET, Item.WORK_CLOTHES))) for _ in range(cameras)]
    for step in range(-SETTLING_S * FRAMES_PER_SECOND, len(pictures)):
        if step == 0:
            began_s = time.monotonic()
        shown = (pictures[(step + 7 * number) % len(pictures)] for number in range(cameras))
        frames = (Frame(picture, SETTLING_S + step / FRAMES_PER_SECOND) for picture in shown)
        pipeline.step(list(zip(watched, frames, strict=True)))
    return (time.monotonic() - began_s) / actors.ACT_S / cameras


def peer_s(device: str, scene: str, pictures: list[Picture], cameras: int) -> float:
    """It is spared tracking, which Ultralytics does in batches only for streams that it decodes itself."""
    models = [
        stock.stock("pytorch", task, PEER_SIZE, actors.SCENES[scene]) for task in ("detect", "pose")
    ]
    options = {"imgsz": stock.shape_of(PEER_SIZE), "device": device, "half": device == "cuda"}
    for step in range(-1, stock.RATE):
        if step == 0:
            began_s = time.monotonic()
        for model in models:
            model.predict([pictures[step]] * cameras, verbose=False, **options)
    return (time.monotonic() - began_s) / cameras


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cameras", type=int, default=32)
    parser.add_argument("--device", default="cuda")
    arguments, costs = parser.parse_args(), {}
    for scene, walkers in actors.SCENES.items():
        times = (n / FRAMES_PER_SECOND for n in range(actors.ACT_S * FRAMES_PER_SECOND))
        pictures = [actors.picture_of(walkers, "calm", time_s) for time_s in times]
        costs[scene] = (
            ours_s(arguments.device, pictures, arguments.cameras),
            peer_s(arguments.device, scene, pictures, arguments.cameras),
        )
        print(json.dumps({"scene": scene, "ours_s": costs[scene][0], "peer_s": costs[scene][1]}))
    found = {
        "vs_ultralytics": round(geometric_mean(peer / ours for ours, peer in costs.values()), 2),
        "quiet_cameras": int(1 / costs["quiet"][0]),
    }
    print(json.dumps(found))
    raise SystemExit(any(found[name] < least for name, least in TARGETS.items()))


if __name__ == "__main__":
    main()
