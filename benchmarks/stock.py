"""The peer: what a competent user would write with Ultralytics, timed in a process of its own.

It gets every advantage: one decode for both models, a rectangular input, the cheapest tracker, and on a
CPU a single thread, which spends the fewest seconds. Its networks are built from their yaml and have no
training, so the scene's own boxes are written into their output before it is post-processed.
"""

import json
import os
import sys
import time
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil
import torch
import yaml
from filelock import FileLock
from ultralytics import YOLO
from ultralytics.nn.tasks import DetectionModel, PoseModel

from detector.cache import cache_dir
from detector.video.actors import SCENES, Walker
from detector.vocabulary import CLASSES

EVERY_NTH_FRAME, RATE, WARM_UP = 5, 5, 5
ANCHORS_PER_OBJECT = 10  # as many as pass the threshold in a trained network
# Of a person's box: all of it, head and trunk, with the class of each.
PARTS = {0: (0, 0, 1, 1), 2: (0.3, 0, 0.7, 0.15), 8: (0, 0.15, 1, 0.6)}


def network(task: str) -> Any:
    if task == "pose":
        return PoseModel("yolo11n-pose.yaml", nc=1, verbose=False).eval()
    return DetectionModel("yolov5s.yaml", nc=len(CLASSES), verbose=False).eval()


def shape_of(size: int) -> list[int]:
    return [32 * -(-size * 9 // 16 // 32), size]


def exported(task: str, size: int) -> Path:
    """Ultralytics' own export needs `torch.jit.trace`, which torch no longer has."""
    import openvino as ov  # which a GPU host may lack

    from detector.runtimes.quantisation import quantise

    folder = cache_dir() / "stock" / f"{task}-{size}_openvino_model"
    if not (folder / "metadata.yaml").exists():
        model, example = network(task), torch.rand(1, 3, *shape_of(size))
        model.train()
        with torch.no_grad():  # gives the layers a usual scale, and the quantiser usual ranges
            for norm in (m for m in model.modules() if isinstance(m, torch.nn.BatchNorm2d)):
                norm.momentum = 1
            model(example)
        model.eval().fuse(verbose=False)
        model.model[-1].export, model.model[-1].format = True, "openvino"
        model(example)
        converted = ov.convert_model(torch.export.export(model, (example,)))
        converted.reshape(list(example.shape))
        quantise(converted, [example[0].numpy()])
        ov.save_model(converted, folder / "model.xml", compress_to_fp16=False)
        about = {
            "task": task,
            "stride": 32,
            "batch": 1,
            "imgsz": shape_of(size),
            "names": model.names,
        }
        (folder / "metadata.yaml").write_text(yaml.safe_dump(about | {"kpt_shape": [17, 3]}))
    return folder


def with_boxes(model: Any, walkers: tuple[Walker, ...], size: int) -> Any:
    classes = len(CLASSES) if model.task == "detect" else 1
    clock = iter(range(10**9))

    def patch(predictor: Any) -> None:
        own = type(predictor).postprocess

        def postprocess(raw: Any, *arguments: Any, **options: Any) -> Any:
            output, time_s = raw[0] if isinstance(raw, list | tuple) else raw, next(clock) / RATE
            output[:, 4 : 4 + classes] = 0
            rows = [
                (label, (np.tile(box[:2], 2) + np.tile(box[2:] - box[:2], 2) * part) * size / 1920)
                for box in (walker.xyxy(time_s) for walker in walkers)
                for label, part in PARTS.items()
                if label < classes
            ]
            for number, (label, xyxy) in enumerate(rows):
                anchors = slice(number * ANCHORS_PER_OBJECT, (number + 1) * ANCHORS_PER_OBJECT)
                xywh = np.r_[(xyxy[:2] + xyxy[2:]) / 2, xyxy[2:] - xyxy[:2]]
                output[:, :4, anchors] = output.new_tensor(xywh)[:, None]
                output[:, 4 + label, anchors] = 0.8
            return own(predictor, raw, *arguments, **options)

        predictor.postprocess = postprocess

    model.add_callback("on_predict_start", patch)
    return model


def stock(runtime: str, task: str, size: int, walkers: tuple[Walker, ...]) -> Any:
    if runtime == "openvino":
        with FileLock(cache_dir() / "stock.lock"):
            return with_boxes(YOLO(exported(task, size), task), walkers, size)
    model = YOLO("yolo11n-pose.yaml" if task == "pose" else "yolov5s.yaml", task)
    model.model = network(task)
    model.model.task, model.model.args = task, {}
    return with_boxes(model, walkers, size)


def cpu_cost(runtime: str, size: int, scene: str, video: str, seconds: int) -> dict[str, float]:
    detector, pose = (stock(runtime, task, size, SCENES[scene]) for task in ("detect", "pose"))
    options = {
        "imgsz": shape_of(size),
        "tracker": "bytetrack.yaml",
        "device": "cpu",
        "verbose": False,
    }
    results = detector.track(video, stream=True, vid_stride=EVERY_NTH_FRAME, **options)
    marks = []
    for result in islice(results, WARM_UP + RATE * seconds):
        (skeletons,) = pose.track(result.orig_img, persist=True, **options)
        torch.set_num_threads(1)  # which Ultralytics raises when it starts
        marks.append(time.process_time())
    return {
        "cpu_s": round((marks[-1] - marks[WARM_UP - 1]) / seconds, 3),
        "memory_mb": round(psutil.Process().memory_full_info().pss / 1e6),
        "boxes": len(result.boxes) + len(skeletons.boxes),
    }


if __name__ == "__main__":
    os.sched_setaffinity(0, {int(sys.argv[2])})
    cv2.setNumThreads(1)
    print(json.dumps(cpu_cost(*json.loads(sys.argv[1]))))
