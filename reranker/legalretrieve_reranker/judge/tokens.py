"""The tokeniser of the judge's networks."""

from collections.abc import Sequence
from typing import TypeVar

from tokenizers import Tokenizer, models, pre_tokenizers

from legalretrieve_reranker.judge.networks import UNKNOWN
from legalretrieve_reranker.text.normalise import fold

Cut = TypeVar("Cut", str, tuple[int, ...])
Vocabulary = Sequence[tuple[str, float]]  # a unigram model's pieces, with their log-probabilities
MAX_CHARACTERS = 1500  # of a sentence's start and of its end: more than any network reads


class Pieces:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = [(piece, score) for piece, score in vocabulary]
        self._tokenizer = Tokenizer(models.Unigram(self.vocabulary, UNKNOWN, False))
        self._tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()

    def of(self, sentence: str) -> tuple[int, ...]:
        plain = " ".join(fold(ends_of(sentence, 2 * MAX_CHARACTERS)).split())
        return tuple(self._tokenizer.encode(plain.encode(errors="replace").decode()).ids)


def ends_of(items: Cut, limit: int) -> Cut:
    """Cut the middle out to fit `limit`: a long sentence opens with its subject and ends with its verdict."""
    return items if len(items) <= limit else items[: limit // 2] + items[-(limit // 2) :]
