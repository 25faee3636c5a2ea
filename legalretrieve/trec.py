"""Hits as the lines of a TREC run."""

import re
from urllib.parse import quote

from legalretrieve.question import Question
from legalretrieve_indexer import Results
from legalretrieve_indexer.results import unfolded

_SEPARATOR = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def run_lines(query_id: str, question: Question, results: Results) -> list[str]:
    """A run cannot fold, so each copy and each member of a series has a line of its own."""
    scored = sorted(unfolded(results.hits).items(), key=lambda item: -item[1])
    return [
        f"{_column(query_id)} Q0 {_column(id)} {rank} {score:.8f} legalretrieve-{question.ranker}"
        for rank, (id, score) in enumerate(scored[: question.k], 1)
    ]


def _column(id: str) -> str:
    return _SEPARATOR.sub(lambda found: quote(found[0]), id)
