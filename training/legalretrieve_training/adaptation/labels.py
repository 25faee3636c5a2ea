"""The user's own queries and relevance labels: some to learn from, and some to be measured by."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from legalretrieve_indexer import CaseIndex, read_cases
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_training.evaluation.loaders import read_qrels

FEWEST_HELD_OUT, MAX_HELD_OUT, MAX_WEIGHING, MAX_TAUGHT = 8, 50, 25, 300
MAX_ANSWERS = 10


@dataclass(frozen=True)
class LabelledQuery:
    text: str
    analysis: Analysis
    grades: dict[str, int]  # of its relevant cases in the index, best first

    @property
    def answers(self) -> list[str]:
        """The cases with its best grade."""
        best = max(self.grades.values())
        return [id for id, grade in self.grades.items() if grade == best][:MAX_ANSWERS]


def read_queries(index: CaseIndex, queries: Path, qrels: Path) -> tuple[list[LabelledQuery], int]:
    """Return the distinct queries that have a relevant case in the index, and the number of the others.

    Raises `Error` if a file cannot be read, or no query has such a case.
    """
    graded, usable, total = read_qrels(qrels), {}, 0
    for query in read_cases(queries):
        total += 1
        ranked = sorted(graded.get(query.id, {}).items(), key=lambda item: (-item[1], digest_of(item[0])))
        # An unjudged case gets grade 0 anyway, and some qrels list the whole corpus with it.
        if grades := {id: grade for id, grade in ranked if grade > 0 and id in index}:
            usable[query.text] = LabelledQuery(query.text, analyse(query.text, f"query {query.id!r}"), grades)
    if not usable:
        raise Error(f"{qrels} gives no query of {queries} a relevant case that is in the index")
    return sorted(usable.values(), key=lambda query: digest_of(query.text)), total - len(usable)


class Split(NamedTuple):
    taught: list[LabelledQuery]  # to the encoder and the predictor
    weighing: list[LabelledQuery]  # for the heads
    held_out: list[LabelledQuery]


def split_queries(queries: Sequence[LabelledQuery]) -> Split:
    """Hold out about half of the queries. If those are too few to judge by, no query is used."""
    held_out = [query for query in queries if is_held_out(query.text)][:MAX_HELD_OUT]
    if len(held_out) < FEWEST_HELD_OUT:
        return Split([], [], [])
    training = [query for query in queries if not is_held_out(query.text)]
    weighing = min(MAX_WEIGHING, len(training) // 2)
    return Split(training[weighing:][:MAX_TAUGHT], training[:weighing], held_out)


def is_held_out(text: str) -> bool:
    """Decide by the query's text alone, so that adding labels never moves a query to the other side."""
    return int(digest_of("".join(text.split())), 16) % 2 == 1
