"""Train the model that tells how a sentence treats a case that it cites."""

from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.citator.context import BUCKETS, features
from legalretrieve_reranker.citator.treatment import LABELS, TreatmentModel
from legalretrieve_reranker.errors import Error
from legalretrieve_training.data.treatments import TreatmentExample, labelled_examples, written_examples

PENALTY = 0.15  # on the squared weights, against the sum of the losses
STEPS = 80


def train_treatment(data: Path, out: Path) -> dict[str, int]:
    labelled, written = list(labelled_examples(data)), list(written_examples())
    if not labelled:
        raise Error(f"{data} has no judgment with labelled treatments: it needs us-cases or en-summaries")
    out.mkdir(parents=True, exist_ok=True)
    fitted(labelled + written).save(out)
    return {"labelled_mentions": len(labelled), "written_sentences": len(written)}


def fitted(examples: Sequence[TreatmentExample]) -> TreatmentModel:
    """Fit the model. The loss is convex and starts from zero, so there is no seed."""
    rows = [features(example.context) for example in examples]
    buckets = torch.tensor(list(chain.from_iterable(rows)))
    offsets = torch.tensor([0, *accumulate(map(len, rows[:-1]))])
    labels = torch.tensor([LABELS.index(example.label) for example in examples])
    weights = torch.zeros(BUCKETS, len(LABELS), requires_grad=True)
    bias = torch.zeros(len(LABELS), requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [weights, bias], max_iter=STEPS, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = functional.embedding_bag(buckets, weights, offsets, mode="sum") + bias
        total = functional.cross_entropy(logits, labels, reduction="sum") + PENALTY * weights.square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return TreatmentModel(weights.detach().numpy(), bias.detach().numpy())
