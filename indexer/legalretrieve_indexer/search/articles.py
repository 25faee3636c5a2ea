"""A query that is just an article of the Civil Code finds the cases on it, and on those it replaced."""

import re
from dataclasses import replace
from functools import partial

from legalretrieve_indexer.filtering.selection import Condition, statute_values
from legalretrieve_indexer.search.lookup import LookedUp
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.ranking import ranked_groups
from legalretrieve_indexer.search.retrieve import retrieve
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.text.normalise import fold

_ARTICLE = re.compile(r"\W*(?:中华人民共和国)?民法典\W*第? ?\w{1,8} ?条\W*")


def by_article(scope: Scope, query: Query, window: Window) -> tuple[LookedUp, list[Notice]]:
    if not (scope.ranker.reranker and _ARTICLE.fullmatch(fold(query.text))):
        return LookedUp([]), []
    keys, notices = statute_values(query.text)
    conditions = *scope.selection.conditions, Condition("statute", keys)
    citing = replace(scope, selection=replace(scope.selection, conditions=conditions))
    candidates = partial(retrieve, citing, query, window.depth)
    ranked = ranked_groups(citing, query, candidates, window.k, window.depth, limit=window.wanted)
    return LookedUp([replace(group, matched_by="statute") for group in ranked.groups], ranked), notices
