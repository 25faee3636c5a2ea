"""Train the classifier that tells a legal matter from everyday talk."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.loop import Run, fit

EPOCHS, STEPS_AN_EPOCH, EACH_KIND = 10, 40, 64
LEARNING_RATE, PENALTY = 0.05, 3e-6


def train_legal_matter(
    parameters: LanguageParameters,
    legal: Sequence[Sequence[CaseFeatures]],
    everyday: Sequence[CaseFeatures],
    name: str,
    run: Run,
) -> None:
    """Train the classifier.

    Each kind of query in `legal` is drawn equally often, or length alone would tell.
    """
    module, kinds = parameters.legal_matter.requires_grad_(), [kind for kind in legal if kind]
    optimiser = torch.optim.Adam(module.parameters(), LEARNING_RATE)
    size = EACH_KIND * len(kinds)
    targets = torch.cat([torch.ones(size), torch.zeros(size)])

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for _ in range(STEPS_AN_EPOCH):
            drawn = [kind[at] for kind in kinds for at in random.integers(len(kind), size=EACH_KIND)]
            drawn += [everyday[at] for at in random.integers(len(everyday), size=size)]
            misfit = functional.binary_cross_entropy_with_logits(
                parameters.legal_matter_logits(drawn), targets
            )
            yield misfit + PENALTY * sum(own.square().sum() for own in module.parameters())

    fit(run, name, module, optimiser, losses, EPOCHS)
