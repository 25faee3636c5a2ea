"""Phrase filters that the server can only narrow down. The texts that it offers are read here."""

from collections.abc import Callable, Hashable, Sequence

from legalretrieve_indexer.backends.base import CandidateLists, Scored, Stored
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.filtering.selection import Selection
from legalretrieve_reranker.errors import Error

RESULT_WINDOW = 10_000
DEEPER = 4
TEXTS_AT_ONCE = 250


class PhraseChecker:
    """A check that reads no text twice for one selection. `fetch` gives a stored case for each digest."""

    def __init__(self, fetch: Callable[[Sequence[str]], dict[str, Stored]]) -> None:
        self._fetch = fetch
        self._passes: dict[tuple[Hashable, str], bool] = {}

    def cards(self, cards: list[Card], selection: Selection) -> list[Card]:
        passing = self.passing([card.digest for card in cards], selection)
        return [card for card in cards if card.digest in passing]

    def candidates(
        self, ask: Callable[[int], CandidateLists], limit: int, selection: Selection
    ) -> CandidateLists:
        """Ask for more and more, until `limit` of each ranking pass or there are no more."""
        asked = limit
        while True:
            found = ask(asked)
            if not selection.is_placed:
                return found
            words, dense = (self._first(ranking, limit, selection) for ranking in (found.words, found.dense))
            if all(
                len(own) == limit or len(every) < asked
                for own, every in ((words, found.words), (dense, found.dense))
            ):
                return found._replace(words=words, dense=dense)
            if asked >= RESULT_WINDOW:
                raise Error(
                    f"over {RESULT_WINDOW:,} cases have the words of a phrase filter, but too few have them "
                    "in the place that it asks for; add another filter"
                )
            asked = min(DEEPER * asked, RESULT_WINDOW)

    def passing(self, digests: Sequence[str], selection: Selection) -> set[str]:
        if not selection.is_placed:
            return set(digests)
        key = selection.phrases_key
        unread = [digest for digest in dict.fromkeys(digests) if (key, digest) not in self._passes]
        for start in range(0, len(unread), TEXTS_AT_ONCE):
            for digest, (case, card) in self._fetch(unread[start : start + TEXTS_AT_ONCE]).items():
                self._passes[key, digest] = selection.admits(case.text.encode(), card.details)
        return {digest for digest in digests if self._passes.get((key, digest))}

    def _first(self, ranking: Scored, limit: int, selection: Selection) -> Scored:
        kept: Scored = []
        for start in range(0, len(ranking), limit):
            if len(kept) < limit:
                some = ranking[start : start + limit]
                passing = self.passing([digest for digest, _ in some], selection)
                kept += [item for item in some if item[0] in passing]
        return kept[:limit]
