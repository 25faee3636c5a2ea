"""A judge's confidences and thresholds, from pairs of cases that it has not seen."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.judge.judge import Calibration, point_logits
from legalretrieve_reranker.judge.networks import RELATIONS
from legalretrieve_training.judge.searches import Proposal
from legalretrieve_training.stages.fitting import minimise

# Under the limits that we promise, since a threshold does better on the pairs that chose it.
OPPOSITES_AS_AGREEING = 0.035
RIGHT_PAIRS = 0.88
# True opposites are one pair in a hundred of a search, so a few false ones would outnumber them.
FALSE_OPPOSITES = 0.04


def calibrate(
    proposals: Sequence[Proposal], logits: Tensor, proposed: Tensor, searched: Tensor
) -> Calibration:
    """Fit a calibration to the network's `logits` and the finder's, `proposed`.

    `searched` marks the pairs from real searches; the others were written.
    """
    labels = torch.tensor([RELATIONS.index(one.pair.relation) for one in proposals])
    same = labels != RELATIONS.index("other")
    inputs = torch.stack([point_logits(logits), proposed, torch.ones(len(labels))], 1)
    point = _minimised(lambda own: functional.binary_cross_entropy_with_logits(inputs @ own, same.float()), 3)
    sharpness = _minimised(lambda own: functional.cross_entropy(own * logits[same, :3], labels[same]), 1)
    points, ways = (inputs @ point).sigmoid(), (sharpness * logits[:, :3]).softmax(1)

    ranked, order = points[searched].sort(descending=True)
    precision = same[searched][order].cumsum(0) / torch.arange(1, len(order) + 1)
    point_from = (
        max(ranked[precision >= RIGHT_PAIRS].min().item(), 0.5) if precision.max() >= RIGHT_PAIRS else 0.5
    )
    shown, opposed = points >= point_from, labels == RELATIONS.index("opposite")
    return Calibration(
        point=tuple(point.tolist()),
        sharpness=sharpness.item(),
        point_from=point_from,
        agrees_from=max((ways[:, 0] * shown)[opposed].quantile(1 - OPPOSITES_AS_AGREEING).item(), 0.5),
        opposite_from=max(ways[searched & shown & ~opposed, 1].quantile(1 - FALSE_OPPOSITES).item(), 0.5),
    )


def _minimised(loss_of: Callable[[Tensor], Tensor], size: int) -> Tensor:
    weights = torch.full([size], 0.5, requires_grad=True)
    minimise([weights], lambda: loss_of(weights))
    return weights.detach()
