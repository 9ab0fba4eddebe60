"""Muon: momentum that is orthogonalised for each weight matrix."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95


def orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = x.bfloat16() if x.is_cuda else x
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return (x.mT if tall else x).float()


class Muon(torch.optim.Optimizer):
    """Unlike torch's, it takes convolutions, and batches those of one shape. Rates are AdamW's."""

    def __init__(self, params: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        shapes = defaultdict(list)
        for param in params:
            shapes[param.shape].append(param)
        groups = [{"params": same} for same in shapes.values()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            params = group["params"]
            grad = torch.stack([param.grad for param in params])
            state = self.state[params[0]]
            if not state:
                state["momentum"] = torch.zeros_like(grad)
            update = orthogonalised(
                grad.lerp(state["momentum"].lerp_(grad, 1 - MOMENTUM), MOMENTUM).flatten(2)
            )
            rate = group["lr"] * 0.2 * math.sqrt(max(update.shape[1:]))
            torch._foreach_mul_(params, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(params, update.reshape(grad.shape).unbind(), alpha=-rate)
