"""Train the legal-basis predictor: from the story that a judgment tells to the basis that it states."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import UNKNOWN
from legalretrieve_reranker.features.extract import key_facts, tag
from legalretrieve_reranker.features.terms import hash_words, idf
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.loop import Run, fit
from legalretrieve_training.stages.views import giveaways

EPOCHS, BATCH_SIZE, FEWEST_STEPS = 16, 256, 300
# Halfway to equal priors: a rare charge that fits is more telling than a common one.
PRIOR_CORRECTION = 0.5


@dataclass(frozen=True)
class BasisExample:
    """Two wordings of one story, and the labels that go with it."""

    rows: Rows
    masked_rows: Rows  # without the words of its charges and cause, which a query seldom names
    labels: list[int]

    def draw(self, random: np.random.Generator) -> Rows:
        rows = self.masked_rows if random.random() < 0.5 else self.rows
        return rows[random.random(len(rows)) < random.uniform(0.3, 0.9)]


def stories(parameters: LanguageParameters, corpus: Corpus) -> list[BasisExample]:
    """Return an example for each labelled judgment. The trained tagger picks out its key facts."""
    numbers = {label: number for number, label in enumerate(parameters.labels)}
    named, examples = giveaways(parameters, corpus.language), []
    for judgment in corpus.judgments:
        if labels := [numbers[item] for item in judgment.basis if item in numbers]:
            rows, sections = parameters.encoder.rows(judgment.words), judgment.sections.astype(np.int64)
            with torch.no_grad():
                [tags] = tag(
                    parameters, parameters.encoder(rows, judgment.lengths), [sections], [judgment.lengths]
                )
            rows = rows[np.repeat(key_facts(tags, sections), judgment.lengths) & (rows != UNKNOWN)]
            hidden = [row for item in judgment.basis for row in named.get(item, ())]
            examples.append(BasisExample(rows, rows[~np.isin(rows, hidden)], labels))
    return examples


def asked(
    parameters: LanguageParameters, corpus: Corpus, asks: Iterable[tuple[Rows, int]]
) -> list[BasisExample]:
    """Return an example for each query, labelled with the basis of the judgment at the position beside it."""
    numbers = {label: number for number, label in enumerate(parameters.labels)}
    return [
        BasisExample(rows, rows, labels)
        for rows, at in asks
        if (labels := [numbers[item] for item in corpus.judgments[at].basis if item in numbers])
    ]


def train_predictor(
    parameters: LanguageParameters, language: str, examples: list[BasisExample], run: Run
) -> None:
    predictor, name = parameters.predictor, f"{language} legal basis"
    run.random(name)
    if not examples:
        return
    nn.init.normal_(predictor.embeddings, std=0.02)
    predictor.classify.reset_parameters()
    groups: list[dict[str, Any]] = [
        {"params": [predictor.embeddings, predictor.classify.weight]},
        {"params": [predictor.classify.bias], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, 0.005, weight_decay=1, fused=True)
    fit_predictor(run, name, parameters, examples, optimiser)


def fit_predictor(
    run: Run,
    name: str,
    parameters: LanguageParameters,
    examples: list[BasisExample],
    optimiser: torch.optim.Optimizer,
) -> None:
    """Train on from the present weights. The biases start at the examples' priors."""
    predictor = parameters.predictor
    stated = torch.zeros(len(examples), len(parameters.labels))
    for row, example in zip(stated, examples, strict=True):
        row[example.labels] = 1
    log_prior = stated.mean(0).clamp(1e-4, 0.99).log()
    same_group = torch.from_numpy(predictor.groups[:, None] == predictor.groups).float()
    # As in `basis_vector`, a judgment's items share their group's probability by rarity.
    targets = stated * -log_prior
    targets /= (targets @ same_group).clamp_min(1e-9)
    targets *= torch.from_numpy(np.where(predictor.groups == 0, 1, 0.5))

    idfs = torch.from_numpy(idf(parameters.idfs, hash_words(parameters.encoder.vocabulary)))
    predictor.importance = functional.pad(idfs**0.7, (1, 0))
    predictor.classify.bias.data = log_prior.clone()
    batches = max(len(examples) // BATCH_SIZE, FEWEST_STEPS // EPOCHS)

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for batch in np.array_split(random.permutation(len(examples)), min(batches, len(examples))):
            yield -(predictor([examples[at].draw(random) for at in batch]) * targets[batch]).sum(1).mean()

    fit(run, name, predictor, optimiser, losses, EPOCHS)
    predictor.classify.bias.data -= PRIOR_CORRECTION * log_prior
