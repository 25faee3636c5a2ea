"""What the index says today of a matter's chosen cases. The matter's searches are not made again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from legalretrieve.matter import ChosenCase, Matter
from legalretrieve.question import Index, Question
from legalretrieve_indexer import CaseIndex, Filters, Hit, Outcomes, Results
from legalretrieve_indexer.authority.grouping import groups_of
from legalretrieve_indexer.search.references import reference_in
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.records import Quotation


@dataclass(frozen=True)
class Statistics:
    """The outcomes of the cases like the facts or, if `search` has a position, like that search's query."""

    outcomes: Outcomes
    filters: Filters
    search: int | None


@dataclass(frozen=True)
class Research:
    """Reads one index for one matter."""

    index: Index
    matter: Matter

    def chosen(self, known: Mapping[str, Hit], court: Court | None) -> Results:
        """A hit for each chosen case that is still stored, compared with the facts. Some are `known`."""
        unread = [case for case in self.matter.cases if case.id not in known]
        if isinstance(self.index, CaseIndex):
            ids = [case.id for case in unread if case.id in self.index]
            found = self._compared(self.matter.facts, ids)
            found |= {hit.id: hit for hit in self.index.hits([id for id in ids if id not in found]).hits}
        else:
            # A cluster index of the user's own gives a case only in answer to a text, such as found it.
            found = self._compared(self.matter.facts, [case.id for case in unread])
            for at, search in enumerate(self.matter.searches):
                ids = [case.id for case in unread if case.id not in found and case.search == at]
                for id, hit in self._compared(search.question.text or "", ids).items():
                    found[id] = replace(hit, explanation=None, matched_by="id")
        found |= known
        hits = [found[case.id] for case in self.matter.cases if case.id in found]
        return Results(hits, [], groups_of(hits, court), court=court)

    def views(self, hits: Sequence[Hit]) -> dict[str, Quotation]:
        """By id, the court's answer to the `question_put` to each case, where that is not the facts."""
        stored = {hit.id for hit in hits}
        asked: defaultdict[str, list[str]] = defaultdict(list)
        for case in self.matter.cases:
            if case.id in stored:
                asked[question_put(self.matter, case)].append(case.id)
        answers = (answer for text, ids in asked.items() for answer in self._compared(text, ids).items())
        return {id: hit.passage for id, hit in answers if hit.passage}

    def statistics(self) -> Statistics | None:
        """On the facts, as last filtered; without facts, on the search that gave the most chosen cases."""
        index, matter = self.index, self.matter
        if not isinstance(index, CaseIndex):
            return None
        usable = {
            at: one.question
            for at, one in enumerate(matter.searches)
            if is_comparable(one.question.text) or one.question.like in index
        }
        if is_comparable(matter.facts):
            on_facts = (one for one in reversed(usable.values()) if one.text_in(index) == matter.facts)
            search, question = None, next(on_facts, Question(matter.facts))
        elif usable:
            search = max(usable, key=lambda at: (sum(case.search == at for case in matter.cases), at))
            question = usable[search]
        else:
            return None
        # Counting only the cases that went one way would show that all of them do.
        filters = replace(
            question.filters, outcome=(), disposition=(), penalty=(), award=None, months=None, fine=None
        )
        with suppress(TextError):
            found = replace(question, filters=filters).outcomes(index)
            if found.tally or search is None:
                return Statistics(found, filters, search)
        return None

    def _compared(self, text: str, ids: list[str]) -> dict[str, Hit]:
        """Those of the cases that can be compared with the text."""
        if not (ids and is_comparable(text)):
            return {}
        try:
            hits = self.index.rerank(text, ids).hits
        except TextError:
            return {}
        return {
            id: replace(hit, id=id)
            for hit in hits
            if hit.explanation
            for id in {hit.id, *hit.duplicates} & {*ids}
        }


def question_put(matter: Matter, case: ChosenCase) -> str:
    """The case's issue, or else the query that found it. Empty if that was the facts, or no question."""
    if case.issue is not None and matter.issues[case.issue].strip():
        return matter.issues[case.issue]
    text = None if case.search is None else matter.searches[case.search].question.text
    return text if text and text != matter.facts and is_comparable(text) else ""


def is_comparable(text: str | None) -> bool:
    """A case's number gives nothing to compare with."""
    if not (text and text.strip()):
        return False
    reference = reference_in(text)
    return not (reference and reference.certain)
