"""From a query to hits: nominate, fuse, match, explain."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from legalretrieve_indexer import notices
from legalretrieve_indexer.backend import Nominations, Scored, View, best_first
from legalretrieve_indexer.records import digest_of
from legalretrieve_indexer.results import Hit, Results
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.terms import WeightedTerms, hash_words
from legalretrieve_reranker.text.analysis import ANALYSER_VERSION, analyse, joined
from legalretrieve_reranker.text.folding import fold

if TYPE_CHECKING:
    from legalretrieve_reranker.matching import Match
    from legalretrieve_reranker.model import Model

RANKERS = ("iot", "hybrid", "bm25", "dense")
MAX_DEPTH = 10_000  # a cluster's result window
FUSION_OFFSET = 60
MAX_LITERAL_WORDS = 100
_LITERAL_WORD = re.compile("[a-z][a-z0-9]+")


def checked_depth(k: int, depth: int) -> int:
    for name, value in (("k", k), ("depth", depth)):
        if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= MAX_DEPTH:
            raise Error(f"{name} must be a whole number from 1 to {MAX_DEPTH:,}, not {value!r}")
    return max(k, depth)


def fuse(*rankings: Scored) -> Scored:
    """Reciprocal rank fusion."""
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        for rank, (digest, _) in enumerate(ranking, 1):
            scores[digest] += 1 / (FUSION_OFFSET + rank)
    return best_first(scores.items())


class Search:
    """One query against one view of an index."""

    def __init__(self, view: View, model: "Model", text: str, explain: bool) -> None:
        self._view, self._model, self._explain = view, model, explain
        [self._query] = model.profiles([analyse(text, "the query")])
        self._text = joined(text)
        self._language = self._query.language
        self._matches: dict[str, Match] = {}
        self._notices = [] if view.generation.analyser == ANALYSER_VERSION else [notices.OTHER_ANALYSER]

    def top(self, k: int, depth: int, ranker: str) -> Results:
        found = self._nominate(depth, ranker)
        ranking = {"bm25": found.words, "dense": found.dense}.get(ranker) or fuse(found.words, found.dense)
        ranking = ranking[: depth if ranker == "iot" else k]
        self._match([digest for digest, _ in ranking])
        if ranker == "iot":
            ranking = best_first((digest, match.score) for digest, match in self._matches.items())
        ranking = [(digest, max(score, 0.0)) for digest, score in ranking if digest in self._matches]

        others = {code: count for code, count in found.languages.items() if code != self._language}
        literal = self._literal(list(others), k) if ranker != "dense" and not found.words else []
        if literal:
            # A case that has the very word is a better answer than a weak neighbour that has none.
            ranking = [item for item in ranking if self._matches[item[0]].similar] + literal
        ranking = ranking[:k]
        copies = self._view.copies([digest for digest, _ in ranking])
        hits = [self._hit(digest, score, *copies[digest]) for digest, score in ranking if digest in copies]

        if listed := sum(digest not in self._matches for digest, _ in ranking):
            self._notices.append(notices.literal_matches(listed, self._language))
        else:
            self._notices += [notices.left_out(count, code, self._language) for code, count in others.items()]
        return self._results(hits, self._reason(found))

    def among(self, cases: Sequence[Case]) -> Results:
        digests = [digest_of(case.text) for case in cases]
        self._match(list(set(digests)))
        scores = [self._matches[digest].score if digest in self._matches else 0.0 for digest in digests]
        ranked = sorted(zip(digests, scores, cases, strict=True), key=lambda item: (-item[1], item[0]))
        if foreign := sum(digest not in self._matches for digest in digests):
            self._notices.append(notices.scored_zero(foreign, self._language))
        hits = [self._hit(digest, score, case, []) for digest, score, case in ranked]
        return self._results(hits, notices.WEAK if self._matches else notices.none_in(self._language))

    def _nominate(self, depth: int, ranker: str) -> Nominations:
        query, terms = self._query, None
        if ranker != "dense" and len(query.terms):
            terms = self._model.query_terms(query)
            if len(terms.terms) < len(query.terms):
                self._notices.append(notices.long_query(len(terms.terms), len(query.terms)))
        vector = query.vector if ranker != "bm25" and query.vector.any() else None
        return self._view.nominate(self._language, terms, vector, depth)

    def _match(self, digests: list[str]) -> None:
        stored = self._view.profiles(digests)
        profiles = {digest: item for digest, item in stored.items() if item.language == self._language}
        matches = self._model.match(self._query, list(profiles.values()))
        self._matches = dict(zip(profiles, matches, strict=True))

    def _literal(self, languages: list[str], limit: int) -> Scored:
        """Cases in other languages that spell a word as the query does, such as a brand in a Chinese case."""
        words = list(dict.fromkeys(_LITERAL_WORD.findall(fold(self._text).lower())))
        # Past a few keywords the query is prose, and a stray shared word would mean nothing.
        if not 0 < len(words) <= MAX_LITERAL_WORDS:
            return []
        terms = WeightedTerms(hash_words(words), np.ones(len(words), np.float32))
        rankings = (self._view.nominate(language, terms, None, limit).words for language in languages)
        return [(digest, 0.0) for digest, _ in fuse(*rankings)]

    def _reason(self, found: Nominations) -> str:
        if not found.languages:
            return notices.EMPTY
        if self._language not in found.languages:
            return notices.none_in(self._language)
        return notices.WEAK if self._matches else notices.no_known_word(self._language)

    def _hit(self, digest: str, score: float, case: Case, duplicates: list[str]) -> Hit:
        match = self._matches.get(digest) if self._explain else None
        explanation = self._model.explain(match, self._text, case.text) if match else None
        return Hit(case.id, score, case, duplicates, explanation)

    def _results(self, hits: list[Hit], reason: str) -> Results:
        similar = hits and any(match.similar for match in self._matches.values())
        return Results(hits, self._notices if similar else [notices.nothing_similar(reason), *self._notices])
