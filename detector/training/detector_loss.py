"""The detector's loss, for sources that each label only some of the classes."""

import torch
from torch import Tensor
from torch.nn import functional as F
from ultralytics.utils.metrics import bbox_iou

from detector.training.mosaics import by_cell
from detector.vocabulary import CLASSES

BINS = 16
BOX_GAIN, CLASS_GAIN, BIN_GAIN = 7.5, 1.0, 1.5
SEEN_GAIN, UNSEEN_GAIN = 4.0, 2.0
ANCHORS_PER_BOX, SMALLEST_REGION_PX = 10, 10


def assign(
    points: Tensor, boxes: Tensor, scores: Tensor, truth: Tensor
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Task-aligned targets. One anchor may carry several classes: a belt lies on the clothes.

    For each anchor: its classes, those whose absence is certain there, its weight and its box.
    """
    label = truth[..., 0].long()
    x1, y1, x2, y2 = (truth[..., i, None] for i in range(1, 5))
    a1, b1, a2, b2 = (boxes[:, None, :, i] for i in range(4))
    overlap = (torch.minimum(x2, a2) - torch.maximum(x1, a1)).clamp(min=0)
    overlap = overlap * (torch.minimum(y2, b2) - torch.maximum(y1, b1)).clamp(min=0)
    iou = overlap / ((x2 - x1) * (y2 - y1) + (a2 - a1) * (b2 - b1) - overlap + 1e-6)
    across = (2 * points[:, 0] - x1 - x2).abs() < (x2 - x1).clamp(min=SMALLEST_REGION_PX)
    down = (2 * points[:, 1] - y1 - y2).abs() < (y2 - y1).clamp(min=SMALLEST_REGION_PX)
    inside = across & down & (x2 > x1)
    score = scores.transpose(1, 2).gather(1, label[..., None].expand(-1, -1, len(points)))
    fit = score.sqrt() * iou**6 * inside
    best = fit.topk(ANCHORS_PER_BOX, dim=2).values
    chosen = (fit >= best[..., -1:]) & (fit > 0)
    target = chosen * fit / (best[..., :1] + 1e-30) * (iou * chosen).amax(2, keepdim=True)
    numbers = range(len(CLASSES))
    classes = torch.stack([(target * (label == c)[..., None]).amax(1) for c in numbers], 2)
    pair = (label + 1) // 2  # a class and its opposite share a number
    covered = torch.stack([(inside & (pair == (c + 1) // 2)[..., None]).any(1) for c in numbers], 2)
    weight, owner = target.max(1)
    return classes, covered, weight, truth[..., 1:].gather(1, owner[..., None].expand(-1, -1, 4))


def unpacked(raw: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """For each anchor: the log odds of each side's bins, and each class's logit."""
    bins = raw["boxes"].float().transpose(1, 2).unflatten(2, (4, BINS)).log_softmax(3)
    return bins, raw["scores"].float().transpose(1, 2)


def forgetting(
    bins: Tensor, logits: Tensor, earlier: dict[str, Tensor], unlabelled: Tensor
) -> Tensor:
    """How far the classes that are not labelled, and their boxes, have moved from the earlier network's."""
    old_bins, old_logits = unpacked(earlier)
    old = old_logits.sigmoid()
    surprise, least = (
        F.binary_cross_entropy_with_logits(each, old, reduction="none")
        for each in (logits, old_logits)
    )
    weight = (old * unlabelled).amax(2)
    sides = (old_bins.exp() * (old_bins - bins)).sum(3).mean(2) * weight
    where_seen = (((surprise - least) * unlabelled).sum() + sides.sum()) / weight.sum().clamp(min=1)
    # A class that the new pictures never show has only its faint scores to be held by.
    everywhere = ((logits - old_logits) ** 2 * unlabelled).mean()
    return SEEN_GAIN * where_seen + UNSEEN_GAIN * everywhere


def losses(
    raw: dict[str, Tensor],
    anchors: Tensor,
    truth: Tensor,
    known: Tensor,
    split: Tensor,
    earlier: dict[str, Tensor] | None = None,
) -> Tensor:
    """Box, class and bin losses, and `forgetting` if there is an earlier network's output.

    A class that a source never labels counts only inside its pair's boxes.
    """
    points, strides = anchors[:, :2], anchors[:, 2:]
    bins, logits = unpacked(raw)
    steps = torch.arange(BINS, device=bins.device)
    reach = (bins.exp() * steps).sum(3) * strides
    boxes = torch.cat([points - reach[..., :2], points + reach[..., 2:]], 2)
    classes, covered, weight, wanted = assign(
        points, boxes.detach(), logits.detach().sigmoid(), truth
    )

    right, below = ((points[None, :, i] > split[:, i, None])[..., None] for i in range(2))
    counted = torch.maximum(by_cell(known[:, :, None], right, below), covered.float())
    class_loss = F.binary_cross_entropy_with_logits(logits, classes, reduction="none") * counted

    wanted = torch.where(weight[..., None] > 0, wanted, torch.cat([points - 8, points + 8], 1))
    box_loss = (1 - bbox_iou(boxes, wanted, xywh=False, CIoU=True)[..., 0]) * weight

    sides = torch.cat([points - wanted[..., :2], wanted[..., 2:] - points], 2) / strides
    shares = (1 - (sides.clamp(0, BINS - 1.01)[..., None] - steps).abs()).clamp(min=0)
    bin_loss = -(shares * bins).sum(3).mean(2) * weight

    parts = [BOX_GAIN * box_loss.sum(), CLASS_GAIN * class_loss.sum(), BIN_GAIN * bin_loss.sum()]
    own = torch.stack(parts) / weight.sum().clamp(min=1)
    if earlier is None:
        return own
    return torch.cat([own, forgetting(bins, logits, earlier, 1 - counted)[None]])
