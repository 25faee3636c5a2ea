"""The training data of one language."""

from collections.abc import Sequence
from dataclasses import dataclass

from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.written import Example


@dataclass(frozen=True)
class Material:
    """A language's data. Word tables learn from the `taught` examples, and heads from the `held_out` ones."""

    corpus: Corpus
    examples: Sequence[Example]
    questions: Sequence[tuple[str, str]]  # that people asked, each with its answer
    pairs: Sequence[Pair]

    @property
    def taught(self) -> list[Example]:
        return [example for example in self.examples if not example.held_out]

    @property
    def held_out(self) -> list[Example]:
        return [example for example in self.examples if example.held_out]
