"""Run the recipe's unsupervised stages again on a collection, without losing what the model knew."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from legalretrieve_reranker.compression import compress, expand
from legalretrieve_reranker.encoder import UNKNOWN, Rows, pool
from legalretrieve_reranker.networks import Networks
from legalretrieve_reranker.terms import hash_words, rarity, word_hashes
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_training.adaptation.growth import grown
from legalretrieve_training.loop import Run
from legalretrieve_training.recipe.corpus import Corpus
from legalretrieve_training.recipe.encoder import (
    CASES,
    LONGEST_WORD_VECTOR,
    SENTENCES,
    StatedBasis,
    train_table,
)
from legalretrieve_training.recipe.predictor import Example, fit_predictor, stories
from legalretrieve_training.recipe.views import CaseViews, case_views, sentence_views
from legalretrieve_training.recipe.word_vectors import WordVectors

CENTRE_WEIGHT, SENTENCE_EPOCHS = 30, 10
PREDICTOR_RATE, PREDICTOR_PULL = 0.002, 0.003
TELLING_WORDS, FILLER_WORDS, REHEARSALS = 30, 100, 2

# A labelled query, and the position in the corpus of a case that answers it.
Answer = tuple[Analysis, int]


class Corrections(WordVectors):
    """Trained vectors plus a correction that starts at zero, so that weight decay pulls back to them."""

    def __init__(self, networks: Networks, language: str, start: Tensor, frozen_words: int = 0) -> None:
        super().__init__(networks, language, spread=0)
        self.start = start.detach()
        self.prior_importance[: frozen_words + 1] = 0

    def forward(self, rows: Tensor) -> Tensor:
        return self.start[rows] * self.log_importance[rows].exp().unsqueeze(1) + super().forward(rows)

    def drift(self, texts: Sequence[Rows], vectors: Tensor) -> Tensor:
        """A penalty for moving the collection's centre.

        Telling loans apart is easiest if they are spread over all directions. But then two loans would
        score as a loan and a theft do.
        """
        return CENTRE_WEIGHT * (vectors - pool(self.start, texts)).mean(0).square().sum()


def train_from(start: Networks, corpus: Corpus, answers: Sequence[Answer], run: Run) -> Networks:
    """The weights come back as they will be stored."""
    networks, language = grown(start, corpus), corpus.language
    encoder, basis = networks.encoder, StatedBasis(networks, corpus)
    asked = [(_known_rows(networks, query), judgment) for query, judgment in answers]

    name = f"{language} case vectors"
    run.random(name)
    views = case_views(networks, corpus)
    bodies = {view.judgment: np.concatenate([view.facts, view.reasoning]) for view in views}
    views += [CaseViews(at, rows, rows, bodies[at], 0) for rows, at in asked if at in bodies]
    words = Corrections(networks, language, encoder.case_embeddings)
    train_table(run, name, words, views, basis, CASES[language], words.drift)
    encoder.case_embeddings.data = words.all_rows()

    # The tagger and the affinity read these vectors, so known words keep theirs and new ones fit in.
    name = f"{language} sentence vectors"
    run.random(name)
    words = Corrections(networks, language, encoder.sentence_embeddings, len(start.encoder.vocabulary))
    words.log_importance.requires_grad_(False)
    objective = replace(SENTENCES, epochs=SENTENCE_EPOCHS)
    train_table(run, name, words, sentence_views(networks, corpus), basis, objective)
    rows, known = words.all_rows(), len(start.encoder.vocabulary) + 1
    rows[known:] = rows[known:].renorm(2, 0, LONGEST_WORD_VECTOR[language])
    encoder.sentence_embeddings.data = rows

    name = f"{language} legal basis"
    random = run.random(name)
    examples = stories(networks, corpus, random)
    examples += [
        Example(rows, rows, labels)
        for rows, at in asked
        if (labels := basis.stated[at].nonzero()[:, 0].tolist())
    ]
    if basis.stated.any():
        usual = np.concatenate([[UNKNOWN], *(example.rows for example in examples)])
        examples += _rehearsals(start, usual, random)
        fit_predictor(run, name, networks, examples, _anchored_optimiser(networks))
    networks.load_state_dict(expand(compress(networks.state_dict())))
    return networks.requires_grad_(False)


def _known_rows(networks: Networks, analysis: Analysis) -> Rows:
    rows = networks.encoder.rows(word_hashes(analysis)[0])
    known: Rows = rows[rows != UNKNOWN]
    return known


def _rehearsals(start: Networks, usual: Rows, random: np.random.Generator) -> Iterator[Example]:
    """For each label that the model knew, the words that suggested it to the model, among usual ones.

    Shown only loans, the predictor would take a theft for a loan, and a search would call the two similar.
    """
    rarities = torch.from_numpy(rarity(start.rarities, hash_words(start.encoder.vocabulary)))
    # A rare word may be telling, but a query seldom has it.
    embeddings = start.predictor.embeddings[1:] / rarities.sqrt().unsqueeze(1)
    for label, weights in enumerate(start.predictor.classify.weight[: len(start.labels)]):
        telling = (embeddings @ weights).topk(min(TELLING_WORDS, len(embeddings))).indices.numpy() + 1
        for _ in range(REHEARSALS):
            rows = np.concatenate([telling, random.choice(usual, random.integers(FILLER_WORDS))])
            yield Example(rows, rows, [label])


def _anchored_optimiser(networks: Networks) -> torch.optim.Optimizer:
    """Its weights decay towards where they are now, not towards zero."""
    predictor = networks.predictor
    anchors = [(own, own.detach().clone()) for own in (predictor.embeddings, predictor.classify.weight)]
    optimiser = torch.optim.Adam(predictor.parameters(), PREDICTOR_RATE, fused=True)

    def pull(*_: object) -> None:
        for weights, anchor in anchors:
            weights.data.lerp_(anchor, PREDICTOR_PULL)

    optimiser.register_step_post_hook(pull)
    return optimiser
