"""Which way a ruling goes, without the names and amounts in which the cases of a series differ."""

import re

from legalretrieve_reranker.details.chinese import cues as chinese
from legalretrieve_reranker.details.english import cues as english
from legalretrieve_reranker.details.records import Details
from legalretrieve_reranker.text.folding import fold

_RESULTS = {"zh": re.compile(chinese.RESULT), "en": re.compile(english.RESULT)}


def result_words(text: str, details: Details) -> set[str]:
    """The deciding words of the ruling, or of the whole text if no ruling is known."""
    ruling = text[slice(*details.ruling)] if details.ruling else text
    return set(_RESULTS[details.language].findall(fold(ruling).lower()))
