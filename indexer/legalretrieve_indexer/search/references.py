"""Case numbers and citations in a query that has little else."""

import re
from typing import NamedTuple

from legalretrieve_indexer.search.titles import is_formal, without_request
from legalretrieve_reranker.details import dockets, reference_keys
from legalretrieve_reranker.text.english.citations import citations
from legalretrieve_reranker.text.normalise import fold

MAX_LENGTH = 300
# With more than this beside the number, unless it is a title, the query is facts that cite a case.
MAX_OTHER_WORDS, MAX_OTHER_CHARACTERS = 10, 30

_REFERENCE = re.compile(
    r"[(\[【〔]? ?(?:19|20)\d\d ?[)\]】〕年] ?[\w ()]{1,24}?\d{1,8}(?:[-、]\d{1,6})* ?号"
    r"(?:之[一二三四五六七八九十]+)?"
    r"|[(\[【〔]?(?:19|20)\d\d[)\]】〕]? ?[一-鿿][\w ]{0,14}?[初终再申执][字第 ]{0,3}\d{1,8}号?"
    r"|指导性?案例 ?第? ?\w{1,6}? ?号|第?\d{1,4} ?号指导性?案例|guiding case (?:no\.? ?)?\d{1,3}"
    rf"|{dockets.LABELLED}|{dockets.BARE}"
    r"|(?:\bair )?[(\[]?\b\d{1,4}[)\]]? (?:\(?\d{1,2}\)? )?(?:[a-z][a-z.']{0,9} ?){1,4}?"
    r"(?:[2-5](?:d|th) )?(?<=[ .])\d{1,8}\b(?: \((?:ch|qb|kb|fam|admin|comm|pat|tcc)\))?",
    re.IGNORECASE,
)
_HAN = re.compile("[\u3400-\u9fff]")
_TWO_NUMBERS = re.compile(r"\d\D+\d")


class Reference(NamedTuple):
    """A query's case numbers, and the `rest` of it. Unless `certain`, a number may be just a figure."""

    keys: list[str]
    rest: str
    certain: bool

    @property
    def is_mere_figure(self) -> bool:
        """Whether only a party's name can show it to be a docket number, as in "flat no. 5"."""
        return not self.certain and _is_plain_docket(self.keys)


def reference_in(text: str) -> Reference | None:
    if len(text) > MAX_LENGTH or not any(map(str.isnumeric, text)):
        return None
    plain = plain_form(text)
    found = {match[0]: own for match, own in references_in(plain)}
    rest = _REFERENCE.sub(lambda match: " " if match[0] in found else match[0], plain)
    rest = " ".join(rest.split()).strip(" ,;:.。")
    if keys := reference_keys(text) or reference_keys(plain):
        certain = not _is_plain_docket(keys) or plain.lower().startswith("no")
        return Reference(keys, rest if found else "", certain)
    if not found or not _is_brief(rest):
        return None
    keys = list(dict.fromkeys(key for own in found.values() for key in own))
    known = any(_HAN.search(one) or any(citations(one.upper())) for one in found)
    return Reference(keys, rest, known or (is_formal(rest) and not _is_plain_docket(keys)))


def plain_form(text: str) -> str:
    return without_request(re.sub("[\u2010-\u2015]", "-", fold(text)))


def references_in(plain: str) -> list[tuple[re.Match[str], list[str]]]:
    """Return each number or citation in a text's plain form, with its keys."""
    return [(match, keys) for match in _REFERENCE.finditer(plain) if (keys := reference_keys(match[0]))]


def _is_plain_docket(keys: list[str]) -> bool:
    return all(key.startswith("no ") and not _TWO_NUMBERS.search(key) for key in keys)


def _is_brief(rest: str) -> bool:
    if _HAN.search(rest):
        return len(rest) <= MAX_OTHER_CHARACTERS or is_formal(rest)
    return len(rest.split()) <= MAX_OTHER_WORDS or is_formal(rest)
