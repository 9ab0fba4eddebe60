"""The settings of one training. Imports no torch, so that the command line stays quick."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Optimiser:
    name: str  # muon, adamw or sgd
    rate: float
    weight_decay: float


FROM_SCRATCH = {"detector": Optimiser("muon", 2.5e-3, 0.1), "pose": Optimiser("muon", 2e-3, 0.05)}
FINE_TUNING = Optimiser("adamw", 5e-5, 0)
BATCH = {"detector": 8, "pose": 32}
LARGER_ON_GPU = 4
DEFAULT_SECONDS = 600


@dataclass(frozen=True)
class Plan:
    network: str
    optimiser: Optimiser
    batch: int
    size: int
    architecture: str = "bot"
    from_scratch: bool = False
    seconds: float | None = DEFAULT_SECONDS
    epochs: int | None = None
    seed: int = 0


def usual(network: str, size: int, *, from_scratch: bool, on_gpu: bool) -> Plan:
    optimiser = FROM_SCRATCH[network] if from_scratch else FINE_TUNING
    batch = BATCH[network] * (LARGER_ON_GPU if on_gpu else 1)
    return Plan(network, optimiser, batch, size, from_scratch=from_scratch)


# Shi, Wu, Jin and Song (2022). They give no input size, so it is YOLOv5's own.
PAPER = replace(
    usual("detector", 640, from_scratch=True, on_gpu=True),
    optimiser=Optimiser("sgd", 0.01, 5e-4),
    batch=32,
    seconds=None,
    epochs=500,
)
PRESETS = {"paper": PAPER}
