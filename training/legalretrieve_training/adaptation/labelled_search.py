"""Search with the user's labelled queries: to weigh the score's parts, and to measure a model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.results import unfolded
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.head import Way
from legalretrieve_reranker.scoring.scorer import match
from legalretrieve_reranker.scoring.signals import RANKING_SIGNALS
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_training.adaptation.labels import LabelledQuery
from legalretrieve_training.adaptation.trial import Values, ndcg
from legalretrieve_training.stages.fitting import Graded, rank_fit
from legalretrieve_training.stages.pair_head import way_of
from legalretrieve_training.stages.pool import features_of, signal_rows

CANDIDATES = 30
# The present weights count as this many queries.
PRIOR_QUERIES = 10


def measure(
    index: CaseIndex, queries: Sequence[LabelledQuery], models: Sequence[LanguageParameters]
) -> Values:
    """Return NDCG@10 [len(models), len(queries)]. A case without a label counts as grade 0."""
    values = np.zeros((len(models), len(queries)))
    for at, query in enumerate(queries):
        grades, analyses = _search(index, query)
        for row, parameters in zip(values, models, strict=True):
            asked, *candidates = features_of(parameters, analyses)
            scores = [own.score for own in match(parameters, asked, candidates)] if candidates else []
            row[at] = ndcg(grades[np.argsort(np.negative(scores), kind="stable")], query.grades.values())
    return values


def reweigh(index: CaseIndex, queries: Sequence[LabelledQuery], parameters: LanguageParameters) -> int:
    """Move each head towards the weights that the labels favour, and return the number of queries used.

    The encoder must not have been taught these queries, or its vectors would be trusted too far.
    """
    lists: defaultdict[Way, list[Graded]] = defaultdict(list)
    for query in queries:
        grades, analyses = _search(index, query)
        if len(set(grades)) > 1:
            asked, *candidates = features_of(parameters, analyses)
            rows = signal_rows(parameters, asked, candidates, RANKING_SIGNALS)
            lists[way_of(parameters, asked)].append(Graded(rows, grades))
    for way, own in lists.items():
        head, fitted = parameters.heads[way], rank_fit([(own, 1)])
        assert fitted is not None
        present = np.array([head.weights.get(name, 0) for name in RANKING_SIGNALS])
        centred = np.concatenate([rows - rows.mean(0) for rows, _ in own])
        # Only the proportions are learned: the scale belongs to the verdicts.
        fitted *= (centred @ present).std() / (centred @ fitted).std()
        blended = present + (fitted - present) * len(own) / (len(own) + PRIOR_QUERIES)
        weights = dict(zip(RANKING_SIGNALS, blended.tolist(), strict=True))
        parameters.heads[way] = replace(head, weights={**head.weights, **weights})
    return sum(map(len, lists.values()))


def _search(index: CaseIndex, query: LabelledQuery) -> tuple[NDArray[np.int64], list[Analysis]]:
    """Return the grades of the first stage's hits, and the analyses of the query and of those hits.

    Adding the relevant cases that it missed would favour whichever model ignores shared words.
    """
    hits = index.search(query.text, k=CANDIDATES, ranker="hybrid", explain=False).hits
    grades, analyses = [], [query.analysis]
    for hit in hits:
        if (analysis := analyse(hit.case.text)).language == query.analysis.language:
            grades.append(max(query.grades.get(id, 0) for id in unfolded([hit])))
            analyses.append(analysis)
    return np.array(grades, np.int64), analyses
