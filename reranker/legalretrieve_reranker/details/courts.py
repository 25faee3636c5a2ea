"""A court's place in its hierarchy, from its name in either language."""

from functools import lru_cache

from legalretrieve_reranker.details.chinese.courts import chinese_court
from legalretrieve_reranker.details.english.courts import english_court
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.text.folding import fold


@lru_cache(maxsize=1024)
def find_court(name: str, case_number: str | None = None) -> Court:
    """A court that no table knows has only its name. A Chinese case number can tell the province."""
    plain = fold(name).strip()
    if "院" in plain or "最高法" in plain:
        return chinese_court(plain, fold(case_number or ""))
    return english_court(plain) if plain else Court(plain)
