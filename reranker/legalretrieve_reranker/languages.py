"""The supported languages, and the settings that differ between them.

Settings that only training needs are in `legalretrieve_training.languages`.
"""

from typing import NamedTuple


class LanguageSettings(NamedTuple):
    name: str  # in English; in lower case it names the packages under `text` and `details`
    sample: str  # a tiny judgment, with which the service warms up
    gram_length: int  # of the character n-grams with which a cluster finds phrases
    passage_words: int  # the words in a transformer's passage, which make about 130 tokens
    iacn_sentences: int  # the most that IACN reads of a text
    excerpt_characters: int  # a sentence or two, for a cell of a table


LANGUAGES = {
    "zh": LanguageSettings(
        name="Chinese",
        sample="被告未支付租金。本院认为，租赁合同应予解除。",
        gram_length=2,
        passage_words=70,
        iacn_sentences=40,
        excerpt_characters=120,
    ),
    "en": LanguageSettings(
        name="English",
        sample="The tenant paid no rent. The court held that the lease had ended.",
        gram_length=3,
        passage_words=55,
        iacn_sentences=80,
        excerpt_characters=300,
    ),
}
