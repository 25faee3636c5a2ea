"""Search with the user's labelled queries: to weigh the score's parts, and to measure a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.features.profile import FORMS
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.scorer import Match, match
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.adaptation.labels import Query
from legalretrieve_training.adaptation.trial import Values, ndcg, profiles_of
from legalretrieve_training.stages.head import LEAST_WEIGHTS, ordinal_fit

CANDIDATES = 30
# The present weights count as this many queries.
PRIOR_QUERIES = 10


def measure(index: CaseIndex, queries: Sequence[Query], models: Sequence[LanguageParameters]) -> Values:
    """NDCG@10 [len(models), len(queries)]. A case without a label counts as grade 0."""
    values = np.zeros((len(models), len(queries)))
    for at, query in enumerate(queries):
        grades, found = _search(index, query, models)
        for row, matches in zip(values, found, strict=True):
            order = np.argsort([-own.score for own in matches], kind="stable")
            row[at] = ndcg(grades[order], query.grades.values())
    return values


def reweigh(index: CaseIndex, queries: Sequence[Query], parameters: LanguageParameters) -> int:
    """Move each head towards the weights that the labels favour. Returns how many queries had a say.

    The encoder must not have been taught these queries, or its vectors would be trusted too far.
    """
    searches = [(grades, found) for grades, [found] in (_search(index, own, [parameters]) for own in queries)]
    telling = [(grades, found) for grades, found in searches if len(set(grades)) > 1]
    for form in FORMS:
        if own := [(grades, found) for grades, found in telling if found[0].query.form == form]:
            signals = [np.array([item.signals for item in found]) for _, found in own]
            centred = np.concatenate([rows - rows.mean(0) for rows in signals])
            best = np.concatenate([grades == grades.max() for grades, _ in own])
            fitted = np.array(ordinal_fit(centred, best.astype(np.int64), shrinkage=0)[0])
            present = np.array(parameters.heads[form].weights)
            # Only the proportions are learned: the scale belongs to the verdicts.
            fitted *= (centred @ present).std() / (centred @ fitted).std()
            blended = present + (fitted - present) * len(own) / (len(own) + PRIOR_QUERIES)
            weights = tuple(np.maximum(blended, LEAST_WEIGHTS).tolist())
            parameters.heads[form] = replace(parameters.heads[form], weights=weights)
    return len(telling)


def _search(
    index: CaseIndex, query: Query, models: Sequence[LanguageParameters]
) -> tuple[NDArray[np.int64], list[list[Match]]]:
    """The grades of the first stage's hits, and each model's matches with them.

    Adding the relevant cases that it missed would favour whichever model ignores shared words.
    """
    hits = index.search(query.text, k=CANDIDATES, ranker="hybrid", explain=False).hits
    grades, analyses = [], [query.analysis]
    for hit in hits:
        if (analysis := analyse(hit.case.text)).language == query.analysis.language:
            ids = (hit.id, *hit.duplicates, *(member.id for member in hit.series))
            grades.append(max(query.grades.get(id, 0) for id in ids))
            analyses.append(analysis)
    found = []
    for parameters in models:
        asked, *candidates = profiles_of(parameters, analyses)
        found.append(match(parameters, asked, candidates) if candidates else [])
    return np.array(grades, np.int64), found
