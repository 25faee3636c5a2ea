"""Put the same held-out questions to any model. Neither questions nor right answers depend on a model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.scorer import Match, match
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.labelled import UNLABELLED, Tagged
from legalretrieve_training.data.self_made import excerpt
from legalretrieve_training.stages.pool import Pool, features_of

SAME_LAW, OWN_JUDGMENT = "same legal basis", "own judgment"
QUERY_WORDS, LATEST_START = 80, 6
CANDIDATES, CUTOFF, WHOLE_QUERIES = 26, 10, 40

Values = NDArray[np.float64]


@dataclass(frozen=True)
class TrialResult:
    """One model's result in a trial. Each list holds the best hit of each query."""

    measures: dict[str, Values]  # NDCG@10, an item a query
    facts: list[Match]
    judgments: list[Match]
    outsiders: list[Match]


class Trial:
    """A retrieval test in which facts cut out of held-out judgments search what is left of them all."""

    def __init__(self, language: str, texts: Iterable[str], random: np.random.Generator) -> None:
        analyses = (analysed(language, text) for text in texts)
        cut = [_cut(analysis, random) for analysis in analyses if analysis and len(analysis.spans) > 1]
        self._queries, self._pool = [query for query, _ in cut], [rest for _, rest in cut]
        self._relatedness = _relatedness(self._pool)
        lines = Path(__file__).with_name(f"outsiders_{language}.txt").read_text("utf-8").splitlines()
        self._outsiders = [analyse(line) for line in lines]

    def __len__(self) -> int:
        return len(self._pool)

    def outcome(self, parameters: LanguageParameters) -> TrialResult:
        feature_sets = features_of(parameters, self._pool)
        pool = Pool(parameters, feature_sets)

        def search(query: CaseFeatures, own: int | None = None) -> tuple[list[int], Match]:
            """Return the ranking, and the best hit other than `own`."""
            places = pool.candidates(query, CANDIDATES)
            found = dict(
                zip(places, match(parameters, query, [feature_sets[at] for at in places]), strict=True)
            )
            ranking = sorted(found, key=lambda at: -found[at].score)
            return ranking, next(found[at] for at in ranking if at != own)

        same_law, own_judgment, facts = [], [], []
        for own, query in enumerate(features_of(parameters, self._queries)):
            ranking, best = search(query, own)
            facts.append(best)
            own_judgment.append(ndcg([at == own for at in ranking], [1]))
            if (gains := self._relatedness[own]).any():
                same_law.append(ndcg([gains[at] for at in ranking if at != own], gains))
        return TrialResult(
            {SAME_LAW: np.array(same_law), OWN_JUDGMENT: np.array(own_judgment)},
            facts,
            [search(query, own)[1] for own, query in enumerate(feature_sets[:WHOLE_QUERIES])],
            [search(query)[1] for query in features_of(parameters, self._outsiders)],
        )


def ndcg(ranked: Iterable[float], gains: Iterable[float]) -> float:
    """Return NDCG with linear gain. `ranked` has the gains in the order found, and `gains` has them all."""

    def discounted(ordered: Iterable[float]) -> float:
        return float(sum(gain / np.log2(at + 2) for at, gain in zip(range(CUTOFF), ordered, strict=False)))

    return discounted(ranked) / discounted(sorted(gains, reverse=True))


def _cut(whole: Analysis, random: np.random.Generator) -> tuple[Analysis, Analysis]:
    """Return a stretch of the facts that names no charge or cause, and the judgment without it."""
    named = [item.name for item in whole.basis if item.kind in ("charge", "cause")]
    facts = [
        at
        for at, (start, end) in enumerate(whole.spans)
        if whole.sections[at] == Section.FACTS and not any(name in whole.folded[start:end] for name in named)
    ] or [0]
    facts = facts[random.integers(min(LATEST_START, 1 + len(facts) // 4)) :][: len(whole.spans) // 2]
    chosen = facts[: 1 + np.searchsorted(np.cumsum([len(whole.words[at]) for at in facts]), QUERY_WORDS)]
    rest = [at for at in range(len(whole.spans)) if at not in chosen]
    tagged = Tagged(whole, np.full(len(whole.spans), UNLABELLED))
    return excerpt(tagged, chosen).analysis, replace(excerpt(tagged, rest).analysis, basis=whole.basis)


def _relatedness(pool: Sequence[Analysis]) -> Values:
    """Return the IDF-weighted cosines between the judgments' stated legal bases."""
    holders = Counter(item for analysis in pool for item in set(analysis.basis))
    columns = {item: at for at, item in enumerate(item for item in holders if holders[item] > 1)}
    vectors = np.zeros((len(pool), len(columns)))
    for row, analysis in zip(vectors, pool, strict=True):
        for item in columns.keys() & analysis.basis:
            row[columns[item]] = np.log(len(pool) / holders[item])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    cosines: Values = vectors @ vectors.T * (1 - np.eye(len(pool)))
    return cosines
