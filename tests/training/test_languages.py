"""A language is complete: it has its settings, its analysis and its words."""

import pytest

from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.notices import catalogue
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.languages import TRAINING


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_language_has_all_that_it_needs(code):
    assert code in TRAINING
    assert analyse(LANGUAGES[code].sample).language == code
    for table in "notice", "error", "term", "summary", "reason":
        assert [name for name, words in catalogue()[table].items() if code not in words] == []
