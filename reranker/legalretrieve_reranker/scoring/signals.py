"""The named signals that a head weighs. Each depends on the query and one candidate alone."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from legalretrieve_reranker.features.basis_predictor import GROUP_SHARES, GROUPS
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import hash_basis, overlaps
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import BasisKind
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_reranker.scoring.lexical import SharedTerms, Values
from legalretrieve_reranker.scoring.word_transport import WordTransport

PASSAGE_BLOCKS, LONG_PASSAGE_BLOCKS = 2, 6
BATCH_SIZE = 256  # candidates, which bounds the memory that a deep search takes


class Batch:
    """A query and its candidates. Work that several signals share is done once, on first use."""

    def __init__(
        self, parameters: LanguageParameters, query: CaseFeatures, candidates: Sequence[CaseFeatures]
    ) -> None:
        self.parameters, self.query, self.candidates = parameters, query, candidates

    @cached_property
    def terms(self) -> SharedTerms:
        return SharedTerms(self.parameters, self.query, self.candidates)

    @cached_property
    def transport(self) -> WordTransport:
        return WordTransport(self.parameters.affinity, self.query, self.candidates)

    def basis(self, kind: BasisKind) -> Values:
        """Return the Bhattacharyya coefficient of the two texts' stated or predicted items of one kind."""
        return self._basis[:, GROUPS[kind]]

    def other_field(self) -> Values:
        """Return 0 within one field of law, falling to -1 between a civil and a criminal case."""
        return np.array([-((candidate.civil - self.query.civil) ** 4) for candidate in self.candidates])

    def whole_case(self) -> Values:
        vectors = np.stack([candidate.vector for candidate in self.candidates])
        cosines: Values = (vectors * self.query.vector).sum(1, dtype=np.float64).clip(min=0)
        return cosines

    def encoder(self) -> Values:
        """Return the similarity of the texts' passages by a transformer, or 0 if the model has none."""
        passages = self.parameters.passages
        return (
            passages.similarity(self.query, self.candidates) if passages else np.zeros(len(self.candidates))
        )

    def alignment(self) -> Values:
        gains: Values = align(self.query, self.candidates, self.parameters.device).gains.sum(
            1, dtype=np.float64
        )
        return gains

    @torch.inference_mode()
    def legal_matter(self) -> Values:
        """Return the log-probability that the query is about a legal matter."""
        logit = self.parameters.legal_matter_logits([self.query])
        return np.full(len(self.candidates), functional.logsigmoid(logit).item())

    def query_length(self) -> Values:
        """Return the log of the query's length, since an unrelated case easily matches a short query."""
        return np.full(len(self.candidates), np.log1p(len(self.query.terms)), np.float64)

    @cached_property
    def _basis(self) -> Values:
        query, predictor = self.query, self.parameters.predictor
        known = np.concatenate([predictor.terms, hash_basis(stated := query.basis)])
        groups = np.concatenate([predictor.groups, [GROUPS[item.kind] for item in stated]]).astype(np.int64)
        order = known.argsort()
        groups = groups[order[known.searchsorted(query.basis_terms, sorter=order)]]
        owners, theirs, ours = overlaps(query.basis_terms, [own.basis_terms for own in self.candidates])
        weights = np.concatenate([candidate.basis_weights for candidate in self.candidates])[theirs]
        shared = np.zeros((len(self.candidates), len(GROUP_SHARES)))
        np.add.at(shared, (owners, groups[ours]), query.basis_weights[ours] * weights)
        shared /= GROUP_SHARES
        return shared


class Signal(NamedTuple):
    part: str  # the key of `Comparison.parts` that it adds to
    measure: Callable[[Batch], Values]


# A new signal is one line here. A model that was trained without it weighs it 0.
SIGNALS = {
    "tf_idf": Signal("words", lambda batch: batch.terms.cosine()),
    "pivoted_tf_idf": Signal("words", lambda batch: batch.terms.cosine(pivoted=True)),
    "bm25": Signal("words", lambda batch: batch.terms.bm25()),
    "passage": Signal("passages", lambda batch: batch.terms.best_passage(PASSAGE_BLOCKS)),
    "long_passage": Signal("passages", lambda batch: batch.terms.best_passage(LONG_PASSAGE_BLOCKS)),
    "reasoning": Signal(
        "passages", lambda batch: batch.terms.best_passage(PASSAGE_BLOCKS, in_reasoning=True)
    ),
    "word_transport": Signal("related_words", lambda batch: batch.transport.whole()),
    "passage_transport": Signal(
        "related_words", lambda batch: batch.transport.best_passage(LONG_PASSAGE_BLOCKS)
    ),
    "reasoning_transport": Signal(
        "related_words", lambda batch: batch.transport.best_passage(PASSAGE_BLOCKS, in_reasoning=True)
    ),
    "charge_or_cause": Signal("legal_basis", lambda batch: batch.basis("charge")),
    "statute": Signal("legal_basis", lambda batch: batch.basis("statute")),
    "cited_case": Signal("legal_basis", lambda batch: batch.basis("case")),
    "other_field": Signal("legal_basis", Batch.other_field),
    "whole_case": Signal("whole_case", Batch.whole_case),
    "encoder": Signal("encoder", Batch.encoder),
    "alignment": Signal("alignments", Batch.alignment),
    "legal_matter": Signal("baseline", Batch.legal_matter),
    "query_length": Signal("baseline", Batch.query_length),
}
# The others are the same for all of a query's candidates: they move verdicts, and never a ranking.
RANKING_SIGNALS = [name for name, signal in SIGNALS.items() if signal.part != "baseline"]


def measure(
    parameters: LanguageParameters,
    query: CaseFeatures,
    candidates: Sequence[CaseFeatures],
    names: Sequence[str],
) -> dict[str, Values]:
    """Return each named signal's value for each candidate."""
    starts = range(0, len(candidates), BATCH_SIZE)
    batches = (Batch(parameters, query, candidates[at : at + BATCH_SIZE]) for at in starts)
    measured = [[SIGNALS[name].measure(batch) for name in names] for batch in batches]
    return dict(zip(names, map(np.concatenate, zip(*measured, strict=True)), strict=True))
