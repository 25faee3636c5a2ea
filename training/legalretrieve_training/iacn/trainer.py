"""Start a network from the default encoder's word vectors, and fit it to a mix of lessons."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoder import Encoder
from legalretrieve_reranker.iacn.network import WIDTH, Ablation, Network
from legalretrieve_reranker.iacn.rates import RATE_WORDS
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.iacn.storage import Weights
from legalretrieve_training.iacn.loan_terms import term_words
from legalretrieve_training.iacn.objective import Lesson, Objective
from legalretrieve_training.loop import Run, fit

SENTENCE_TABLE_SHARE = 0.4
WORD_LENGTH = 3.0


def untrained(encoder: Encoder, language: str, without: Ablation | None) -> Weights:
    """Its words keep the encoder's rows, and start as the principal components of both its tables."""
    own = [*term_words(), *RATE_WORDS] if language == "zh" else []
    vocabulary = list(dict.fromkeys([*encoder.vocabulary, *own]))
    network = Network(len(vocabulary), without)
    cases, sentences = (
        table.detach().cpu() / table.norm(dim=1).mean().item()
        for table in (encoder.case_embeddings, encoder.sentence_embeddings)
    )
    both = torch.cat([cases, sentences * SENTENCE_TABLE_SHARE], 1)
    # Words are ranked by frequency. Weighting by rank keeps the many rare ones from choosing the axes.
    weighted = both / torch.arange(100, 100 + len(both)).sqrt().unsqueeze(1)
    reduced = both @ torch.linalg.eigh(weighted.T @ weighted).eigenvectors[:, -WIDTH:]
    added = functional.normalize(torch.randn(len(vocabulary) + 1 - len(both), WIDTH))
    network.embeddings.data = torch.cat([reduced / reduced.norm(dim=1).mean(), added]) * WORD_LENGTH
    return Weights(Lexicon(language, vocabulary), network)


def train(
    run: Run,
    name: str,
    network: Network,
    lessons: Sequence[Lesson],
    epochs: int,
    learning_rate: float,
    validate: Callable[[], float] | None = None,
) -> float | None:
    """Returns the best validation score. An epoch is every lesson's batches, shuffled together."""
    run.random(name)
    objective = Objective(network).to(network.embeddings.device).requires_grad_()
    optimiser = torch.optim.Adam(objective.parameters(), learning_rate, fused=True)

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        batches = [batch for lesson in lessons for batch in lesson(random)]
        return (objective(batches[at]) for at in random.permutation(len(batches)))

    return fit(run, name, objective, optimiser, losses, epochs, validate=validate)
