"""Read a matter's chosen cases from the index as it is today. The hits of its searches stay as recorded."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from legalretrieve.matter import ChosenCase, Matter
from legalretrieve.question import Index, Question
from legalretrieve_indexer import CaseIndex, Filters, Hit, Outcomes, Results
from legalretrieve_indexer.authority.grouping import groups_of
from legalretrieve_indexer.search.references import reference_in
from legalretrieve_indexer.search.titles import name_in
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.records import Quotation

Method = Literal["text", "like", "listing", "number", "title", "statute"]
TopicKind = Literal["issue", "search", "facts"]
LOOK_UPS: tuple[Method, ...] = ("number", "title", "statute")


class Topic(NamedTuple):
    """A text to put to a case. An issue and a search have their `position` in the matter."""

    kind: TopicKind
    position: int
    text: str


class CourtView(NamedTuple):
    topic: Topic
    passage: Quotation


@dataclass(frozen=True)
class Statistics:
    """The outcomes of the cases like the facts or, if `search` has a position, like that search's query."""

    outcomes: Outcomes
    filters: Filters
    search: int | None


@dataclass(frozen=True)
class Research:
    """A reader of one index for one matter."""

    index: Index
    matter: Matter

    def chosen(self, known: Mapping[str, Hit], court: Court | None) -> Results:
        """Compare with the facts each chosen case that is still stored and not yet `known`."""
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

    @cached_property
    def methods(self) -> list[Method]:
        """The way in which each search found its cases."""
        return [self._method(search.question) for search in self.matter.searches]

    def topics(self, case: ChosenCase) -> list[Topic]:
        """List what a case may have been chosen for, the surest first: its issue, its search, the facts."""
        matter, topics = self.matter, []
        if case.issue is not None and matter.issues[case.issue].strip():
            topics.append(Topic("issue", case.issue, matter.issues[case.issue]))
        if case.search is not None and self.methods[case.search] == "text":
            text = matter.searches[case.search].question.text or ""
            topics += [Topic("search", case.search, text)] * (text != matter.facts)
        return [*topics, Topic("facts", 0, matter.facts)]

    def views(self, hits: Sequence[Hit]) -> dict[str, CourtView]:
        """Find, by id, each court's answer on the first of its case's topics that it answers."""
        stored = {hit.id: hit for hit in hits}
        topics = {case.id: self.topics(case) for case in self.matter.cases if case.id in stored}
        views: dict[str, CourtView] = {}
        for kind in get_args(TopicKind):
            asked: defaultdict[Topic, list[str]] = defaultdict(list)
            for id, own in topics.items():
                for topic in (one for one in own if one.kind == kind and id not in views):
                    asked[topic].append(id)
            for topic, ids in asked.items():
                found = {id: stored[id] for id in ids} if kind == "facts" else self._compared(topic.text, ids)
                views |= {id: CourtView(topic, hit.passage) for id, hit in found.items() if hit.passage}
        return views

    def statistics(self) -> Statistics | None:
        """Count outcomes on the facts as last filtered, or else on the search with the most chosen cases."""
        index, matter = self.index, self.matter
        if not isinstance(index, CaseIndex):
            return None
        usable = {
            at: one.question
            for at, one in enumerate(matter.searches)
            if self.methods[at] == "text" or one.question.like in index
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

    def _method(self, question: Question) -> Method:
        if question.text is None:
            return "listing" if question.is_listing else "like"
        if not isinstance(self.index, CaseIndex):
            return "text"  # a cluster index of the user's own looks nothing up
        if not is_comparable(question.text):
            return "number"
        # Only the index can tell a case's name, or an article, from a short question.
        if name_in(question.text):
            with suppress(Error):
                first = self.index.search(question.text, 1, ranker=question.ranker, explain=False).hits
                return next((one for one in LOOK_UPS for hit in first if hit.matched_by == one), "text")
        return "text"

    def _compared(self, text: str, ids: list[str]) -> dict[str, Hit]:
        """Compare the cases with the text, leaving out those that cannot be."""
        if not (ids and (is_comparable(text) if isinstance(self.index, CaseIndex) else text.strip())):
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


def is_comparable(text: str | None) -> bool:
    """Tell whether a text can be compared with a case, as a case's number cannot."""
    if not (text and text.strip()):
        return False
    reference = reference_in(text)
    return not (reference and reference.certain)
