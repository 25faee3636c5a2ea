"""Start a network from the default model's word vectors, and fit it to a mix of tasks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.iacn.network import WIDTH, Ablation, Network
from legalretrieve_reranker.iacn.rates import RATE_WORDS
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.iacn.storage import Weights
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.iacn.loan_terms import term_words
from legalretrieve_training.iacn.objective import BatchSource, TripletObjective
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run, fit

WORD_LENGTH = 3.0
# Adam moves a rare word far each time it occurs, which would wipe out what the encoder learned.
WORD_RATE = 0.2


def untrained(parameters: LanguageParameters, language: str, without: Ablation | None) -> Weights:
    """Return a new network.

    Words keep the default model's rows, and start as the principal components of its tables.
    """
    encoder, predictor = parameters.encoder, parameters.predictor
    own = [*term_words(), *RATE_WORDS] if language == "zh" else []
    vocabulary = list(dict.fromkeys([*encoder.vocabulary, *own]))
    network = Network(len(vocabulary), without)
    tables = (
        predictor.embeddings * predictor.importance[:, None],
        encoder.case_embeddings,
        encoder.sentence_embeddings,
    )
    scales = [
        share / table.norm(dim=1).mean().clamp_min(1e-9)
        for table, share in zip(tables, TRAINING[language].iacn_table_shares, strict=True)
    ]
    joint = torch.cat([table * scale for table, scale in zip(tables, scales, strict=True)], 1).cpu()
    # Words are ranked by frequency. Weighting by rank keeps the many rare ones from choosing the axes.
    weighted = joint / torch.arange(100, 100 + len(joint)).sqrt().unsqueeze(1)
    reduced = joint @ torch.linalg.eigh(weighted.T @ weighted).eigenvectors[:, -WIDTH:]
    added = functional.normalize(torch.randn(len(vocabulary) + 1 - len(joint), WIDTH))
    network.embeddings.data = torch.cat([reduced / reduced.norm(dim=1).mean(), added]) * WORD_LENGTH
    return Weights(Lexicon(language, vocabulary), network)


def train(
    run: Run,
    name: str,
    network: Network,
    tasks: Sequence[BatchSource],
    epochs: int,
    learning_rate: float,
    validate: Callable[[], float] | None = None,
) -> float | None:
    """Train the network and return its best validation score.

    An epoch shuffles all tasks' batches together.
    """
    run.random(name)
    objective = TripletObjective(network).to(network.embeddings.device).requires_grad_()
    others = [parameter for parameter in objective.parameters() if parameter is not network.embeddings]
    groups: list[dict[str, Any]] = [
        {"params": others},
        {"params": [network.embeddings], "lr": learning_rate * WORD_RATE},
    ]
    optimiser = torch.optim.Adam(groups, learning_rate, fused=True)

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        batches = [batch for task in tasks for batch in task(random)]
        return (objective(batches[at]) for at in random.permutation(len(batches)))

    return fit(run, name, objective, optimiser, losses, epochs, validate=validate)
