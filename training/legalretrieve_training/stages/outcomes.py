"""Train the models that read how a claim stands. Nothing is drawn at random."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.details.english.claim import SIGNS
from legalretrieve_reranker.details.models import OutcomeModels
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.linear import Linear
from legalretrieve_training.data.outcomes import (
    AwardExample,
    OpinionExample,
    ShortfallExample,
    award_examples,
    opinion_examples,
    shortfall_examples,
    written_opinion_examples,
)
from legalretrieve_training.linear import fit, fit_loss

SIGN_PENALTY, SHORTFALL_PENALTY, OPINION_PENALTY, AWARD_PENALTY = 5.0, 3.0, 1.2, 1.0
TOLD = 0.65  # the share of shortfalls for which the ruling refuses the rest
WRITTEN_WEIGHT = 2.0  # of a model-written passage, against a labelled opinion


def train_outcomes(data: Path, out: Path) -> dict[str, dict[str, int]]:
    shortfalls, opinions = list(shortfall_examples(data)), list(opinion_examples(data))
    awards, passages = list(award_examples(data)), list(written_opinion_examples())
    if not (opinions and awards) or len({example.is_labelled for example in shortfalls}) < 2:
        raise Error(f"{data} lacks judgments with known outcomes: it needs zh-train and us-cases")
    out.mkdir(parents=True, exist_ok=True)
    OutcomeModels(*fit_shortfall(shortfalls), fit_opinion(opinions + passages), fit_award(awards)).save(out)
    return {
        "zh": {"judgments": len(shortfalls), "labelled": sum(example.is_labelled for example in shortfalls)},
        "en": {"labelled": len(opinions), "written": len(passages), "sums": len(awards)},
    }


def fit_shortfall(examples: Sequence[ShortfallExample]) -> tuple[Linear, Linear]:
    """Fit the model of signs, and then weigh its odds on the labelled examples, which it has not seen."""
    signs = fit_signs([example for example in examples if not example.is_labelled])
    labelled = [example for example in examples if example.is_labelled]
    rows = [example.evidence.row(example.evidence.odds(signs)) for example in labelled]
    return signs, fit(rows, [[example.is_short] for example in labelled], SHORTFALL_PENALTY)


def fit_signs(examples: Sequence[ShortfallExample]) -> Linear:
    """Add up the odds of a judgment's signs. A ruling that refuses nothing may still hide a shortfall."""
    owners = torch.tensor([at for at, example in enumerate(examples) for _ in example.evidence.signs])
    is_short = torch.tensor([float(example.is_short) for example in examples])

    def loss(logits: Tensor) -> Tensor:
        # The floor and the ceiling keep the logarithms finite.
        odds = torch.full((len(examples),), 0.01).index_add(0, owners, logits[:, 0].clamp(max=20).exp())
        return functional.binary_cross_entropy(TOLD * odds / (1 + odds), is_short, reduction="sum")

    return fit_loss([sign.row for one in examples for sign in one.evidence.signs], 1, loss, SIGN_PENALTY)


def fit_opinion(examples: Sequence[OpinionExample]) -> Linear:
    """Maximise the summed probability of the readings that fit, since a label does not say who is who."""
    misfits = ~torch.tensor([example.fits for example in examples])
    weights = torch.tensor([WRITTEN_WEIGHT if example.is_written else 1.0 for example in examples])

    def loss(logits: Tensor) -> Tensor:
        scores = logits.reshape(len(examples), -1) @ torch.as_tensor(SIGNS)
        return weights @ (scores.logsumexp(1) - scores.masked_fill(misfits, -torch.inf).logsumexp(1))

    return fit_loss([row for example in examples for row in example.rows], 3, loss, OPINION_PENALTY)


def fit_award(examples: Sequence[AwardExample]) -> Linear:
    return fit([one.row for one in examples], [[one.is_awarded] for one in examples], AWARD_PENALTY)
