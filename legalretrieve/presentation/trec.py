"""Hits as the lines of a TREC run."""

import re
from itertools import accumulate
from urllib.parse import quote

from legalretrieve.question import Question
from legalretrieve_indexer import Results
from legalretrieve_indexer.results import unfolded
from legalretrieve_reranker.notices import Notice

_STEP = 2e-7  # enough to survive trec_eval's single precision
_SEPARATOR = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def run_lines(query_id: str, question: Question, results: Results) -> list[str]:
    """Write the hits in the order of the search, with a line for each copy and member of a series."""
    scores = unfolded(results.hits)
    ids = list(scores)[: question.k]
    scored = zip(ids, _descending([scores[id] for id in ids]), strict=True)
    return [
        f"{_column(query_id)} Q0 {_column(id)} {rank} {score:.8f} legalretrieve-{question.ranker}"
        for rank, (id, score) in enumerate(scored, 1)
    ]


def run_notices(results: Results) -> list[Notice]:
    """Drop the notice that more cases follow, since a run is cut at `k` by design."""
    return [notice for notice in results.notices if notice.code != "depth_reached"]


def _descending(scores: list[float]) -> list[float]:
    """Raise any score that is not above the next, since trec_eval breaks ties by id."""
    raised = accumulate(reversed(scores), lambda below, score: max(score, below + _STEP * max(below, 1)))
    return list(raised)[::-1]


def _column(id: str) -> str:
    return _SEPARATOR.sub(lambda found: quote(found[0]), id)
