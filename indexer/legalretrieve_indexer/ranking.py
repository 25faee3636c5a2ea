"""From a query to a ranking of texts: nominate, fuse, match."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from copy import copy
from typing import TYPE_CHECKING, Self

import numpy as np

from legalretrieve_indexer import notices
from legalretrieve_indexer.backend import Nominations, Scored, View, best_first
from legalretrieve_indexer.phrases import Phrase
from legalretrieve_indexer.selection import EVERYTHING, Selection
from legalretrieve_reranker.features.profile import Profile
from legalretrieve_reranker.features.terms import WeightedTerms, hash_words
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.text.analysis import analyse, joined
from legalretrieve_reranker.text.folding import fold

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_reranker.scoring.scorer import Match

RANKERS = ("iot", "hybrid", "bm25", "dense")
OPTIONAL_RANKERS = ("iacn",)  # a model may lack their weights for a language
RERANKERS = ("iot", "iacn")
FUSION_OFFSET, LATER_WEIGHT = 60, 0.6
MAX_LITERAL_WORDS = 100
_LITERAL_WORD = re.compile("[a-z][a-z0-9]+")


def fuse(*rankings: Scored) -> Scored:
    """Reciprocal rank fusion, in which the first ranking counts most."""
    scores: defaultdict[str, float] = defaultdict(float)
    for at, ranking in enumerate(rankings):
        for rank, (digest, _) in enumerate(ranking, 1):
            scores[digest] += (LATER_WEIGHT if at else 1) / (FUSION_OFFSET + rank)
    return best_first(scores.items())


class Ranking:
    """One query against the selected cases of one view. No text is matched twice."""

    def __init__(self, view: View, model: "Model", text: str, ranker: str, selection: Selection) -> None:
        self._view, self._model, self._ranker, self.selection = view, model, ranker, selection
        [self._query] = model.profiles([analyse(text, "the query")])
        self.text = joined(text)
        self.language = self._query.language
        self.reranks = ranker in RERANKERS
        self.matches: dict[str, Match] = {}
        self._iacn_scores: dict[str, float] = {}
        self._terms: WeightedTerms | None = None
        self._found = Nominations([], [], {}, 0)
        self._takes_any = False

    @property
    def profiles(self) -> dict[str, Profile]:
        return {digest: match.candidate for digest, match in self.matches.items()}

    def narrowed(self, phrase: Phrase) -> Self:
        """The same query among the cases that have a phrase. The two rankings share their matches."""
        other = copy(self)
        other.selection, other._takes_any = self.selection.having(phrase), True
        return other

    def best(self, size: int, depth: int) -> tuple[Scored, bool]:
        """About `size` texts out of each engine's first `depth`, and whether there may be more."""
        query, ranker = self._query, self._ranker
        if ranker != "dense" and len(query.terms):
            self._terms = self._model.query_terms(query)
        vector = query.vector if ranker != "bm25" and query.vector.any() else None
        if vector is None and self._takes_any:
            # A name may have no known word, and be cut into other terms in a case. Any direction finds it.
            vector = np.full_like(query.vector, len(query.vector) ** -0.5)
        found = self._found = self._view.nominate(self.language, self._terms, vector, depth, self.selection)
        ranking = {"bm25": found.words, "dense": found.dense}.get(ranker) or fuse(found.words, found.dense)
        more, ranking = len(ranking) >= size, ranking[:size]
        if self.reranks:
            ranking = best_first(self.scores(digest for digest, _ in ranking).items())
        else:
            self.match(digest for digest, _ in ranking)
            ranking = [(digest, max(score, 0.0)) for digest, score in ranking if digest in self.matches]
        wordless = ranker != "dense" and not found.words and not self._takes_any
        if wordless and (literal := self._literal(size)):
            # A case that has the very word is a better answer than a weak neighbour that has none.
            return [item for item in ranking if self.matches[item[0]].similar] + literal, len(literal) >= size
        return ranking, more

    def scores(self, digests: Iterable[str]) -> dict[str, float]:
        """The reranker's score for each text that is in the query's language."""
        matched = self.match(digests)
        if self._ranker != "iacn":
            return {digest: self.matches[digest].score for digest in matched}
        self._score_by_iacn([digest for digest in matched if digest not in self._iacn_scores])
        return {digest: self._iacn_scores[digest] for digest in matched if digest in self._iacn_scores}

    def match(self, digests: Iterable[str]) -> list[str]:
        """Those of the texts that can be compared with the query."""
        distinct = list(dict.fromkeys(digests))
        stored = self._view.profiles([digest for digest in distinct if digest not in self.matches])
        profiles = {digest: item for digest, item in stored.items() if item.language == self.language}
        self.matches |= zip(profiles, self._model.match(self._query, list(profiles.values())), strict=True)
        return [digest for digest in distinct if digest in self.matches]

    def beats_chance(self, own: Container[str] = ()) -> bool:
        """Whether a text other than the query's `own` is closer than unrelated ones come by chance."""
        cases = self._found.languages.get(self.language, len(self.matches))
        lowest = self._model.above_chance(self._query, cases) if self.matches else 1
        return any(match.score >= lowest for digest, match in self.matches.items() if digest not in own)

    def explanation(self, digest: str, text: str) -> Comparison | None:
        match = self.matches.get(digest)
        return self._model.explain(match, self.text, text) if match else None

    def reading_notices(self) -> list[str]:
        """What IACN left unread of the query and of the texts that it scored."""
        if not self._iacn_scores:
            return []
        from legalretrieve_reranker.iacn import reading_notice

        scored = [self.matches[digest].candidate for digest in self._iacn_scores]
        long = sum(reading_notice("A case", profile) is not None for profile in scored)
        said = reading_notice("The query", self._query), long and notices.read_in_part(long, len(scored))
        return [notice for notice in said if notice]

    def notices(self, literal: int) -> list[str]:
        """What to say of the last `best`, if `literal` of its hits are in another language."""
        said, terms = self.reading_notices(), len(self._query.terms)
        if self._terms and len(self._terms.terms) < terms:
            said.append(notices.long_query(len(self._terms.terms), terms))
        if self._found.unknown:
            said.append(notices.unknown_field(self._found.unknown))
        if literal:
            return [*said, notices.literal_matches(literal, self.language)]
        return said + [notices.left_out(count, code, self.language) for code, count in self._others().items()]

    def reason(self, any_hit: bool) -> str:
        """Why the last `best` found nothing similar."""
        if not self._found.languages:
            return notices.EMPTY
        if self.language not in self._found.languages:
            return notices.none_in(self.language)
        if self.matches:
            return notices.WEAK if any_hit else notices.NO_OTHER
        if self.selection and self._ranker != "bm25" and self._query.vector.any():
            return notices.none_passes(self.language)
        return notices.no_known_word(self.language, bool(self.selection))

    def _score_by_iacn(self, digests: list[str]) -> None:
        from legalretrieve_reranker.iacn import Iacn

        stored = self._view.representatives(digests, EVERYTHING)
        candidates = [(item.case.text, self.matches[digest].candidate) for digest, item in stored.items()]
        iacn = Iacn.of(self._model.bundle, self._model.device)
        self._iacn_scores |= zip(stored, iacn.scores(self.text, self._query, candidates), strict=True)

    def _others(self) -> dict[str, int]:
        return {code: count for code, count in self._found.languages.items() if code != self.language}

    def _literal(self, limit: int) -> Scored:
        """Cases in other languages that spell a word as the query does, such as a brand in a Chinese case."""
        words = list(dict.fromkeys(_LITERAL_WORD.findall(fold(self.text).lower())))
        # Past a few keywords the query is prose, and a stray shared word would mean nothing.
        if not 0 < len(words) <= MAX_LITERAL_WORDS:
            return []
        terms = WeightedTerms(hash_words(words), np.ones(len(words), np.float32))
        found = (self._view.nominate(code, terms, None, limit, self.selection) for code in self._others())
        return [(digest, 0.0) for digest, _ in fuse(*(nominations.words for nominations in found))]
