"""Run the recipe's unsupervised stages again on a collection, without losing what the model knew."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import UNKNOWN, pool
from legalretrieve_reranker.features.terms import hash_words, idf, word_hashes
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_training.adaptation.growth import grown
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run
from legalretrieve_training.recipe import as_stored
from legalretrieve_training.stages.batches import Task
from legalretrieve_training.stages.encoder import CASES, SENTENCES, StatedBasis, train_table
from legalretrieve_training.stages.predictor import BasisExample, asked, fit_predictor, stories
from legalretrieve_training.stages.views import GivenViews, case_views, sentence_views
from legalretrieve_training.stages.word_vectors import WordVectors

CENTRE_WEIGHT = 30
# Here no written example says what is alike, so the legal basis weighs more than in the recipe.
CASE_OBJECTIVE = replace(
    CASES,
    temperature=0.05,
    label_smoothing=0.4,
    basis_weight=0.4,
    weight_decay=0.3,
    batch_size=256,
    steps=500,
)
SENTENCE_OBJECTIVE = replace(SENTENCES, steps=100)
PREDICTOR_RATE, PREDICTOR_PULL = 0.002, 0.003
TELLING_WORDS, FILLER_WORDS, REHEARSALS = 30, 100, 2

# A labelled query, and the position in the corpus of a case that answers it.
Answer = tuple[Analysis, int]


class Corrections(WordVectors):
    """Trained vectors plus a correction that starts at zero, so that weight decay pulls back to them."""

    def __init__(
        self, parameters: LanguageParameters, language: str, start: Tensor, frozen_words: int = 0
    ) -> None:
        super().__init__(parameters, language, 0, start.shape[1])
        self.start = start.detach()
        self.prior_importance[: frozen_words + 1] = 0

    def forward(self, rows: Tensor) -> Tensor:
        return self.start[rows] * self.log_importance[rows].exp().unsqueeze(1) + super().forward(rows)

    def drift(self, texts: Sequence[Rows], vectors: Tensor) -> Tensor:
        """Return a penalty for moving the collection's centre.

        Telling loans apart is easiest if they are spread over all directions. But then two loans would
        score as a loan and a theft do.
        """
        return CENTRE_WEIGHT * (vectors - pool(self.start, texts)).mean(0).square().sum()


def train_from(
    start: LanguageParameters, corpus: Corpus, answers: Sequence[Answer], run: Run
) -> LanguageParameters:
    """Return a copy of `start` trained on the corpus, with its weights rounded as they will be stored."""
    parameters, language = grown(start, corpus), corpus.language
    encoder, basis = parameters.encoder, StatedBasis(parameters, corpus)
    queries = [(_known_rows(parameters, query), judgment) for query, judgment in answers]

    name = f"{language} case vectors"
    run.random(name)
    views = case_views(parameters, corpus)
    bodies = {view.judgment: np.concatenate([view.facts, view.reasoning]) for view in views}
    answered = [GivenViews(at, [(rows, bodies[at])]) for rows, at in queries if at in bodies]
    words = Corrections(parameters, language, encoder.case_embeddings)
    train_table(run, name, words, [Task([*views, *answered], 1)], basis, CASE_OBJECTIVE, words.drift)
    encoder.case_embeddings.data = words.all_rows()

    # The tagger and the affinity read these vectors, so known words keep theirs and new ones fit in.
    name = f"{language} sentence vectors"
    run.random(name)
    words = Corrections(parameters, language, encoder.sentence_embeddings, len(start.encoder.vocabulary))
    words.log_importance.requires_grad_(False)
    train_table(run, name, words, [Task(sentence_views(parameters, corpus), 1)], basis, SENTENCE_OBJECTIVE)
    rows, known = words.all_rows(), len(start.encoder.vocabulary) + 1
    rows[known:] = rows[known:].renorm(2, 0, TRAINING[language].longest_word_vector)
    encoder.sentence_embeddings.data = rows

    name = f"{language} legal basis"
    random = run.random(name)
    examples = stories(parameters, corpus) + asked(parameters, corpus, queries)
    if basis.stated.any():
        usual = np.concatenate([[UNKNOWN], *(example.rows for example in examples)])
        examples += _rehearsals(start, usual, random)
        fit_predictor(run, name, parameters, examples, _anchored_optimiser(parameters))
    if parameters.widths.affinity > 1:  # a model of format 1 has no affinity
        _let_new_words_match(parameters, known, random)
    as_stored(parameters)
    return parameters.requires_grad_(False)


def _let_new_words_match(parameters: LanguageParameters, known: int, random: np.random.Generator) -> None:
    """Start each new word in the word transport as the recipe does: far from all but itself."""
    affinity, words = parameters.affinity, parameters.encoder.vocabulary[known - 1 :]
    vectors = torch.from_numpy(random.standard_normal(affinity.embeddings[known:].shape, np.float32))
    affinity.embeddings.data[known:] = functional.normalize(vectors)
    affinity.query_masses.data[known:] = torch.from_numpy(idf(parameters.idfs, hash_words(words)))
    affinity.case_masses.data[known:] = 1


def _known_rows(parameters: LanguageParameters, analysis: Analysis) -> Rows:
    rows = parameters.encoder.rows(word_hashes(analysis)[0])
    known: Rows = rows[rows != UNKNOWN]
    return known


def _rehearsals(
    start: LanguageParameters, usual: Rows, random: np.random.Generator
) -> Iterator[BasisExample]:
    """Yield examples for each known label: the words that suggested it to the model, among usual ones.

    Shown only loans, the predictor would take a theft for a loan, and a search would call the two similar.
    """
    idfs = torch.from_numpy(idf(start.idfs, hash_words(start.encoder.vocabulary)))
    # A rare word may be telling, but a query seldom has it.
    embeddings = start.predictor.embeddings[1:] / idfs.sqrt().unsqueeze(1)
    for label, weights in enumerate(start.predictor.classify.weight[: len(start.labels)]):
        telling = (embeddings @ weights).topk(min(TELLING_WORDS, len(embeddings))).indices.numpy() + 1
        for _ in range(REHEARSALS):
            rows = np.concatenate([telling, random.choice(usual, random.integers(FILLER_WORDS))])
            yield BasisExample(rows, rows, [label])


def _anchored_optimiser(parameters: LanguageParameters) -> torch.optim.Optimizer:
    """Return an optimiser whose weights decay towards their present values, not towards zero."""
    predictor = parameters.predictor
    anchors = [(own, own.detach().clone()) for own in (predictor.embeddings, predictor.classify.weight)]
    optimiser = torch.optim.Adam(predictor.parameters(), PREDICTOR_RATE, fused=True)

    def pull(*_: object) -> None:
        for weights, anchor in anchors:
            weights.data.lerp_(anchor, PREDICTOR_PULL)

    optimiser.register_step_post_hook(pull)
    return optimiser
