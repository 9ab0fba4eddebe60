"""Takes one network from its plan and its images to trained weights, and can be stopped on the way."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from math import ceil
from pathlib import Path

import torch

from detector.errors import Unreadable
from detector.networks.inference import loaded
from detector.networks.openpose import LightOpenPose
from detector.networks.yolo_bot import ARCHITECTURES
from detector.packs import Labelled
from detector.training import pose_crops
from detector.training.checkpoints import Checkpoint, History
from detector.training.lessons import DetectorLesson, Lesson, PoseLesson, RemindedLesson
from detector.training.loop import Trainer, save_weights
from detector.training.pixels import Held, hold
from detector.training.plan import Plan
from detector.vocabulary import CLASSES, Joint
from detector.weights import Weights

SAVE_EVERY_S, NOTE_EVERY_SHARE = 60, 0.002
MOST_LOADERS = 6


def lesson_for(plan: Plan, start: Weights) -> Lesson:
    is_pose = plan.network == "pose"
    network: torch.nn.Module = LightOpenPose() if is_pose else ARCHITECTURES[plan.architecture]()
    if plan.from_scratch:
        return (PoseLesson if is_pose else DetectorLesson)(network, plan.size)
    lesson = (PoseLesson if is_pose else RemindedLesson)(loaded(network, start), plan.size)
    return lesson.keep_statistics()


def teaches(network: str, image: Labelled) -> bool:
    if network == "pose":
        return image.pose_weight > 0 and any(map(pose_crops.can_teach, image.figures))
    return image.weight > 0 and bool(image.known or len(image.boxes))


class Course:
    def __init__(self, plan: Plan, start: Weights, device: str, out: Path) -> None:
        torch.manual_seed(plan.seed)
        self.plan, self.start, self.out = plan, start, out
        self.trainer = Trainer(lesson_for(plan, start), plan.optimiser, device)
        self.loaders = 0 if device == "cpu" else min(MOST_LOADERS, len(os.sched_getaffinity(0)) - 1)

    def prepare(self, images: Iterable[Labelled]) -> None:
        """Reads the images, and the checkpoint if there is one."""
        plan = self.plan
        self.held: Held = hold((i for i in images if teaches(plan.network, i)), self.out)
        if not self.held.images:
            wanted = "people with keypoints" if plan.network == "pose" else "labels"
            raise Unreadable(f"it has no {wanted} to train on")
        counts = [sum(len(i.boxes.of(label)) for i in self.held.images) for label in CLASSES]
        about = asdict(plan) | {
            "data": [len(self.held.images), *counts],
            "weights": self.start.digest,
        }
        self.checkpoint = Checkpoint(self.out / f"{plan.network}.checkpoint", about)
        self.history: History = self.checkpoint.restore(self.trainer)

    def schedule(self) -> Iterator[float]:
        plan, history = self.plan, self.history
        steps = ceil((plan.epochs or 0) * len(self.held.images) / plan.batch)
        began_s = time.monotonic() - history.seconds
        while history.done < 1:
            yield history.done
            history.seconds = time.monotonic() - began_s
            done = history.seconds / plan.seconds if plan.seconds else self.trainer.steps / steps
            history.done = min(1, done)

    def run(self, on_progress: Callable[[float], None]) -> None:
        """The checkpoint is left, for whoever has stored the results to delete."""
        trainer, history, saved_s, lately = self.trainer, self.history, time.monotonic(), []
        torch.manual_seed(self.plan.seed + trainer.steps)
        noted = history.done
        try:
            for parts in trainer.run(self.held, self.schedule(), self.plan.batch, self.loaders):
                lately.append(parts)
                if history.done - noted >= NOTE_EVERY_SHARE or not history.losses:
                    history.losses.append([trainer.steps, *torch.stack(lately).mean(0).tolist()])
                    noted, lately = history.done, []
                on_progress(history.done)
                if time.monotonic() - saved_s >= SAVE_EVERY_S:
                    self.checkpoint.save(trainer, history)
                    saved_s = time.monotonic()
        except KeyboardInterrupt:
            self.checkpoint.save(trainer, history)
            raise
        self.checkpoint.save(trainer, history)

    def save(self, path: Path, record: dict[str, str]) -> None:
        """With more for the record that travels in the file."""
        own = {"size": str(self.plan.size), "steps": str(self.trainer.steps)}
        if self.plan.network == "detector":
            own |= {"architecture": self.plan.architecture, "classes": ",".join(CLASSES)}
        else:
            own["joints"] = ",".join(joint.name.lower() for joint in Joint)
        save_weights(self.trainer.average, path, own | record)
