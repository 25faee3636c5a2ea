"""A query that is just an article of a Chinese statute lists the cases on it, and on those it replaced."""

import re
from dataclasses import replace

from legalretrieve_indexer.filtering.selection import Condition, statute_values
from legalretrieve_indexer.search.query import Scope
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_reranker.text.numerals import NUMERAL

MAX_LENGTH = 100
_ARTICLE = re.compile(
    rf"\W*(?P<law>[^,;。]{{2,60}}?)》? ?第? ?(?P<number>\d{{1,4}}|{NUMERAL}{{1,8}}) ?条"
    rf"(?P<added>之{NUMERAL})?\W*"
)


def citing_scope(scope: Scope, text: str) -> Scope | None:
    """The scope narrowed to the cases that cite the article, if the text may be one and nothing more."""
    is_short = isinstance(text, str) and len(text) <= MAX_LENGTH
    if not (scope.ranker.reranker and is_short and (found := _ARTICLE.fullmatch(fold(text)))):
        return None
    # In brackets, a question that ends in an article is the name of no statute.
    law = found["law"].replace("《", "")
    keys, notices = statute_values(f"《{law}》第{found['number']}条{found['added'] or ''}")
    selection = replace(scope.selection, conditions=(*scope.selection.conditions, Condition("statute", keys)))
    return replace(scope, selection=selection, notices=(*notices, *scope.notices))
