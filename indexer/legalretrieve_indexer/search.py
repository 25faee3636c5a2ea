"""From a question to hits: look up, rank, fold, and say what the user should know."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from legalretrieve_indexer import notices
from legalretrieve_indexer.backend import Stored, View
from legalretrieve_indexer.cards import links
from legalretrieve_indexer.filters import Filters
from legalretrieve_indexer.folding import Folding, Judgment
from legalretrieve_indexer.grouping import checked_court, groups_of
from legalretrieve_indexer.links import Links
from legalretrieve_indexer.phrases import as_name
from legalretrieve_indexer.ranking import OPTIONAL_RANKERS, RANKERS, Ranking
from legalretrieve_indexer.results import Hit, Results, unfolded
from legalretrieve_indexer.selection import EVERYTHING, selection_of
from legalretrieve_reranker.details import authority_rank, reference_keys
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.text.analysis import ANALYSER_VERSION

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model

MAX_DEPTH = 10_000  # a cluster's result window
NAMED_SCORE = 1.0


def checked_depth(k: int, depth: int) -> int:
    for name, value in (("k", k), ("depth", depth)):
        if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= MAX_DEPTH:
            raise Error(f"{name} must be a whole number from 1 to {MAX_DEPTH:,}, not {value!r}")
    return max(k, depth)


class Search:
    """One question put to one view of an index."""

    def __init__(
        self,
        view: View,
        model: "Model",
        ranker: str,
        explain: bool,
        filters: Filters | None = None,
        court: str | None = None,
    ) -> None:
        if ranker not in (known := (*RANKERS, *OPTIONAL_RANKERS)):
            raise Error(f"unknown ranker {ranker!r}: choose one of {', '.join(known)}")
        self._view, self._model, self._ranker, self._explain = view, model, ranker, explain
        self._court = checked_court(court)
        self._links = Links(view)
        self._selection, self._notices = selection_of(filters, view)
        if view.generation.analyser != ANALYSER_VERSION:
            self._notices.append(notices.OTHER_ANALYSER)

    def top(self, text: str, k: int, depth: int) -> Results:
        keys = reference_keys(text) if isinstance(text, str) else []
        named = self._named(keys, k) if keys else []
        try:
            ranking = self._ranking(text)
        except TextError:
            if not keys:
                raise
            return self._results(named, None)  # a number need have no word of any language
        first = named or self._verbatim(ranking, k, depth)
        hits = self._similar(ranking, k - len(first), depth, set(unfolded(first))) if len(first) < k else []
        return self._results(first + hits, None if first else self._doubt(ranking, hits, set()))

    def like(self, stored: Stored, k: int, depth: int) -> Results:
        self._links.load([stored.card])
        own = [stored.card, *self._links.copies(stored.card)]
        ranking = self._ranking(stored.case.text)
        hits = self._similar(ranking, k, depth, {card.id for card in own})
        return self._results(hits, self._doubt(ranking, hits, {card.digest for card in own}))

    def among(self, text: str, cases: Sequence[Stored]) -> Results:
        ranking = self._ranking(text)
        scores = ranking.scores(stored.card.digest for stored in cases)
        self._links.load([stored.card for stored in cases])
        if foreign := sum(stored.card.digest not in scores for stored in cases):
            self._notices.append(notices.scored_zero(foreign, ranking.language))
        self._notices += ranking.reading_notices()
        judgments = [
            Judgment(item.card.digest, scores.get(item.card.digest, 0.0), item, []) for item in cases
        ]
        judgments.sort(key=lambda judgment: (-judgment.score, judgment.nominee))
        hits = [self._hit(judgment, self._explanation(ranking, judgment)) for judgment in judgments]
        if ranking.beats_chance():
            return self._results(hits, None)
        return self._results(hits, notices.WEAK if scores else notices.none_in(ranking.language))

    def _ranking(self, text: str) -> Ranking:
        return Ranking(self._view, self._model, text, self._ranker, self._selection)

    def _named(self, keys: list[str], k: int) -> list[Hit]:
        """The cases whose number or citation the query is."""
        wanted = links("is", keys)
        cards = self._view.cards(self._selection.linked(wanted))
        if not cards:
            filtered = self._selection and self._view.cards(EVERYTHING.linked(wanted))
            self._notices.append(notices.NAMED_BUT_FILTERED if filtered else notices.NOT_STORED)
            return []
        self._links.load(cards)
        copies = {}
        taken: set[str] = set()
        for card in sorted(cards, key=lambda card: (-authority_rank(card.details), card.id)):
            if card.id not in taken:
                copies[card.id] = self._links.copies(card)
                taken.update(copy.id for copy in copies[card.id])
        self._notices.insert(0, notices.named(len(copies)))
        first = list(copies)[:k]
        stored = self._view.cases(first)
        found = [stored[id] for id in first if id in stored]
        return [
            self._hit(Judgment(item.card.digest, NAMED_SCORE, item, copies[item.card.id])) for item in found
        ]

    def _verbatim(self, ranking: Ranking, k: int, depth: int) -> list[Hit]:
        """The cases that have a short query word for word. Similarity alone would pass over a name."""
        phrase = as_name(ranking.text) if ranking.reranks else None
        if phrase is None:
            return []
        narrowed = ranking.narrowed(phrase)
        # Cases that have it only inside a longer word may fill the first k.
        for size in sorted({k, depth}):
            found = self._judgments(narrowed, size, depth, set())
            judgments = list(islice((item for item in found if phrase.stands_in(item.shown.case.text)), k))
            if len(judgments) == k or len(found) < size:
                break
        if judgments:
            self._notices.insert(0, notices.verbatim(len(judgments)))
        if len(judgments) == k:
            self._notices += narrowed.notices(0)
        return [self._hit(judgment, self._explanation(narrowed, judgment)) for judgment in judgments]

    def _similar(self, ranking: Ranking, k: int, depth: int, taken: set[str]) -> list[Hit]:
        judgments = self._judgments(ranking, k, depth, taken)
        self._notices += ranking.notices(sum(item.nominee not in ranking.matches for item in judgments))
        return [self._hit(judgment, self._explanation(ranking, judgment)) for judgment in judgments]

    def _judgments(self, ranking: Ranking, k: int, depth: int, taken: set[str]) -> list[Judgment]:
        folding = Folding(self._view, self._links, ranking.selection)
        size = depth if ranking.reranks else k
        while True:
            texts, more = ranking.best(size, max(size, depth))
            judgments = folding.fold(texts, ranking.profiles, k, taken)
            if len(judgments) == k or not more:
                break
            if size == MAX_DEPTH:
                self._notices.append(notices.folded_away(MAX_DEPTH))
                break
            size = min(2 * size, MAX_DEPTH)

        # A copy that is shown for its authority is scored, and quoted, from its own text.
        every = [item for judgment in judgments for item in (judgment, *judgment.series)]
        if swapped := [item for item in every if item.shown.card.digest != item.nominee]:
            scores = ranking.scores(item.shown.card.digest for item in swapped)
            if ranking.reranks:
                for item in swapped:
                    item.score = scores.get(item.shown.card.digest, item.score)
                judgments.sort(key=lambda judgment: -judgment.score)
        return judgments

    def _explanation(self, ranking: Ranking, judgment: Judgment) -> Comparison | None:
        case, card = judgment.shown
        return ranking.explanation(card.digest, case.text) if self._explain else None

    def _hit(self, judgment: Judgment, explanation: Comparison | None = None) -> Hit:
        case, card = judgment.shown
        duplicates = sorted(copy.id for copy in judgment.copies)
        flags, related = self._links.standing(card)
        series = [self._hit(member) for member in judgment.series]
        return Hit(
            case.id, judgment.score, case, duplicates, explanation, card.details, flags, related, series
        )

    def _doubt(self, ranking: Ranking, hits: list[Hit], own: set[str]) -> str | None:
        """Why nothing is similar, if nothing is but for the query's `own` texts."""
        return None if hits and ranking.beats_chance(own) else ranking.reason(bool(hits))

    def _results(self, hits: list[Hit], doubt: str | None) -> Results:
        said = [notices.nothing_similar(doubt), *self._notices] if doubt else self._notices
        return Results(hits, said, groups_of(hits, self._court))
