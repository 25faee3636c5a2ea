"""Train the encoder on what each judgment says about itself, and on what was written about it.

Both word tables learn the same way: a piece of text has to pick out its partner among the batch, and to
predict the charges, cause and statutes that its judgment states. They differ in the pieces (see `views`).
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run, fit
from legalretrieve_training.stages.batches import Batches, Task
from legalretrieve_training.stages.views import Views
from legalretrieve_training.stages.word_vectors import WordVectors

# Unit vectors are short, and the predictor's weights would take too long to grow to match.
PREDICTOR_GAIN = 5.0


@dataclass(frozen=True)
class Objective:
    temperature: float
    label_smoothing: float  # the share of the target that goes to judgments on the same legal basis
    basis_weight: float
    initial_spread: float
    learning_rate: float
    weight_decay: float
    batch_size: int
    steps: int


CASES = Objective(0.07, 0.15, 0.05, 0.04, 0.003, 0.05, 512, 1400)
SENTENCES = Objective(0.1, 0.0, 0.1, 0.1, 0.01, 0.05, 512, 1000)


class StatedBasis:
    """The labels of a corpus, one row a judgment."""

    def __init__(self, parameters: LanguageParameters, corpus: Corpus) -> None:
        self.corpus = corpus
        numbers = {label: number for number, label in enumerate(parameters.labels)}
        self.stated = torch.zeros(len(corpus.judgments), len(numbers))
        for row, judgment in zip(self.stated, corpus.judgments, strict=True):
            row[[numbers[item] for item in judgment.basis if item in numbers]] = 1
        # A judgment in which no statute was found says nothing against any statute, and so for each kind.
        kinds = np.array([label.kind for label in parameters.labels])
        self.informative = (self.stated @ torch.from_numpy(kinds[:, None] == kinds).float()).clamp_max(1)
        self.prior = self.stated.mean(0).clamp(1e-4, 0.99)
        self.unit_vectors = functional.normalize(self.stated * -self.prior.log(), dim=1)

    def loss(self, logits: Tensor, judgments: list[int]) -> Tensor:
        stated, informative = self.stated[judgments], self.informative[judgments]
        total = functional.binary_cross_entropy_with_logits(logits, stated, informative, reduction="sum")
        return total / len(judgments)


def _contrastive_loss(vectors: Tensor, bases: Tensor | None, objective: Objective) -> Tensor:
    pieces, partners = vectors.chunk(2)
    target = torch.eye(len(pieces))
    if objective.label_smoothing and bases is not None:
        kin = functional.normalize((bases @ bases.T) ** 2 + 1e-3 * target, p=1)
        target = target.lerp(kin, objective.label_smoothing)
    logits = pieces @ partners.T / objective.temperature
    return (functional.cross_entropy(logits, target) + functional.cross_entropy(logits.T, target)) / 2


def train_table(
    run: Run,
    name: str,
    words: WordVectors,
    tasks: Sequence[Task[Views]],
    basis: StatedBasis,
    objective: Objective,
    penalty: Callable[[Sequence[Rows], Tensor], Tensor | float] = lambda texts, vectors: 0,
) -> None:
    """Train a word table on the tasks. `penalty` is a further loss on a batch's texts and their vectors."""
    batches = Batches(basis.corpus, tasks, objective.batch_size, objective.steps)
    predictor = nn.Linear(words.table.shape[1], len(basis.prior))
    predictor.weight.data *= 0.1
    predictor.bias.data = basis.prior.logit()
    undecayed: dict[str, Any] = {"params": [words.log_importance, *predictor.parameters()], "weight_decay": 0}
    optimiser = torch.optim.AdamW(
        [{"params": [words.table]}, undecayed],
        objective.learning_rate,
        weight_decay=objective.weight_decay,
        fused=True,
    )

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for batch in batches(random):
            pieces, partners = zip(*(view.draw(random) for view in batch), strict=True)
            # Either all views of a task come from judgments, or none does.
            judgments = [view.judgment for view in batch if view.judgment is not None]
            vectors = words.encode(pieces + partners)
            loss = _contrastive_loss(vectors, basis.unit_vectors[judgments] if judgments else None, objective)
            if judgments:
                loss += objective.basis_weight * basis.loss(
                    predictor(vectors * PREDICTOR_GAIN), judgments * 2
                )
            yield loss + penalty(pieces + partners, vectors)

    fit(run, name, nn.ModuleList([words, predictor]), optimiser, losses, batches.epochs)


def train_encoder(
    parameters: LanguageParameters,
    corpus: Corpus,
    cases: Sequence[Task[Views]],
    sentences: Sequence[Task[Views]],
    run: Run,
) -> None:
    encoder, basis, language = parameters.encoder, StatedBasis(parameters, corpus), corpus.language
    name = f"{language} case vectors"
    run.random(name)
    words = WordVectors(parameters, language, CASES.initial_spread, parameters.widths.cases)
    train_table(run, name, words, cases, basis, CASES)
    encoder.case_embeddings.data = words.all_rows()

    name = f"{language} sentence vectors"
    run.random(name)
    words = WordVectors(parameters, language, SENTENCES.initial_spread, parameters.widths.sentences)
    train_table(run, name, words, sentences, basis, SENTENCES)
    encoder.sentence_embeddings.data = words.all_rows().renorm(2, 0, TRAINING[language].longest_word_vector)
