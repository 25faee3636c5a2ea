"""Learn the word affinity by inverse transport: a query's plan must cost least with its own judgment."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import count_rows
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.word_transport import kernel, savings
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.loop import Run, fit
from legalretrieve_training.stages.batches import Batches, Task
from legalretrieve_training.stages.views import Views
from legalretrieve_training.stages.word_vectors import WordVectors

BATCH_SIZE, STEPS = 96, 1600
# The rate is low: words start far apart, and only repeated evidence should draw two together.
INITIAL_SPREAD, LEARNING_RATE, WEIGHT_DECAY = 0.05, 0.004, 0.05
QUERY_WORDS = 40


class _Affinity(nn.Module):
    def __init__(self, parameters: LanguageParameters, language: str) -> None:
        super().__init__()
        self.words = WordVectors(parameters, language, INITIAL_SPREAD, parameters.widths.affinity)
        self.log_case_masses = nn.Parameter(torch.zeros_like(self.words.log_importance))
        self.log_unmatched = nn.Parameter(torch.tensor(-0.5))
        self.log_sharpness = nn.Parameter(torch.tensor(4.0))

    def query_masses(self) -> Tensor:
        return self.words.idfs * self.words.log_importance.exp()

    def forward(self, queries: Sequence[Rows], cases: Sequence[Rows]) -> Tensor:
        """Return logits [queries, cases]."""
        (asked, a), (held, b) = self._counts(queries), self._counts(cases)
        ours, theirs = functional.normalize(self.words.sums(torch.cat([asked, held]))).split_with_sizes(
            [len(asked), len(held)]
        )
        sums = (b * self.log_case_masses[held].exp()) @ kernel(theirs, ours)
        masses = functional.normalize(a.sign() * self.query_masses()[asked], p=1)
        return masses @ savings(sums, self.log_unmatched).T * self.log_sharpness.exp()

    def _counts(self, texts: Sequence[Rows]) -> tuple[Tensor, Tensor]:
        """Return the distinct words of some texts, and how often each text has each."""
        owners, rows, counts = count_rows(texts, len(self.log_case_masses))
        used, columns = np.unique(rows, return_inverse=True)
        matrix = np.zeros((len(texts), len(used)), np.float32)
        matrix[owners, columns] = counts
        return torch.from_numpy(used), torch.from_numpy(matrix)


def train_affinity(
    parameters: LanguageParameters, corpus: Corpus, tasks: Sequence[Task[Views]], run: Run
) -> None:
    name = f"{corpus.language} word affinity"
    run.random(name)
    module, batches = _Affinity(parameters, corpus.language), Batches(corpus, tasks, BATCH_SIZE, STEPS)
    others = [own for own in module.parameters() if own is not module.words.table]
    groups: list[dict[str, Any]] = [{"params": [module.words.table]}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for batch in batches(random):
            queries, cases = zip(*(view.draw(random) for view in batch), strict=True)
            logits = module([query[:QUERY_WORDS] for query in queries], cases)
            yield functional.cross_entropy(logits, torch.arange(len(batch)))

    fit(run, name, module, optimiser, losses, batches.epochs)
    affinity = parameters.affinity
    with torch.no_grad():
        affinity.embeddings.copy_(
            functional.normalize(module.words.sums(torch.arange(len(affinity.embeddings))))
        )
        affinity.query_masses.copy_(module.query_masses())
        affinity.case_masses.copy_(module.log_case_masses.exp())
        affinity.log_unmatched.copy_(module.log_unmatched)
