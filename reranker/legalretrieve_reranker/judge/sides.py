"""A query and a case as the finders read them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.judge.similarities import Bags, clauses
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Quotation, Sentence
from legalretrieve_reranker.text.analysis import language_module
from legalretrieve_reranker.text.language import VOICES, Section
from legalretrieve_reranker.text.normalise import fold

TRAITS = len(VOICES) + len(Section) + 3
# A long judgment as the query may have more. Its lightest sentences are then not looked for.
MAX_SENTENCES, MAX_CLAUSES = 200, 16
QUESTION_BYTES = 600  # more than any question or story that the answer finder learned from


class CaseSide:
    """A case's sentences, with their bags of words and traits such as voice and section."""

    def __init__(
        self, parameters: LanguageParameters, language: str, text: str, sentences: Sequence[Quotation]
    ) -> None:
        folded, spans = fold(text), [(one.start, one.end) for one in sentences]
        self.language, self.sentences = language, sentences
        self.bags = Bags(parameters, language, folded, spans)
        sections = language_module(language).sections(folded, spans)
        traits = np.column_stack(
            [
                np.eye(len(VOICES))[[VOICES.index(one.voice) for one in sentences]],
                np.eye(len(Section))[sections],
                [one.rationale is not None for one in sentences],
                [folded.endswith(tuple('。.;"”)'), *span) for span in spans],  # not a heading
                [folded.endswith("?", *span) for span in spans],
            ]
        )
        self.traits: Tensor = torch.as_tensor(traits, dtype=torch.float32, device=parameters.device)

    def traits_at(self, score: float) -> Tensor:
        """Return the traits and the case's score, since a similar case is likelier to share a point."""
        return functional.pad(self.traits, (0, 1), value=score)


class QuerySide:
    """A query's sentences. `wanted` has the positions of those to find counterparts for, heaviest first."""

    def __init__(
        self,
        parameters: LanguageParameters,
        language: str,
        text: str,
        sentences: Sequence[Sentence],
        wanted: Sequence[int],
    ) -> None:
        folded = fold(text)
        self.sentences = sentences
        self.wanted, self.is_whole = wanted[:MAX_SENTENCES], len(wanted) <= MAX_SENTENCES
        self.wanted_sentences = [sentences[at] for at in self.wanted]
        parts = [clauses(folded, (one.start, one.end))[:MAX_CLAUSES] for one in self.wanted_sentences]
        self.owners = [row for row, own in enumerate(parts) for _ in own]
        self._spans = [span for own in parts for span in own]
        self._bags = partial(Bags, parameters, language, folded)
        self._parts = self._bags(self._spans)
        question = _question(folded, self.wanted_sentences)
        self.whole = Bags(parameters, language, question, [(0, len(question))])

    def parts(self, at_once: int) -> Iterator[Bags]:
        """Yield the sentences and their clauses in batches. `owners` has each one's place in `wanted`."""
        if len(self._spans) <= at_once:
            yield self._parts
        else:
            yield from (
                self._bags(self._spans[at : at + at_once]) for at in range(0, len(self._spans), at_once)
            )


def _question(folded: str, heaviest: Sequence[Sentence]) -> str:
    """Return what the answer finder reads: the whole query or, of a long one, its weightiest sentences.

    A whole judgment has all the words of any page number or citation, which would then seem to answer it.
    """
    if len(folded.encode()) <= QUESTION_BYTES:
        return folded
    question = "\n".join(folded[one.start : one.end] for one in heaviest) or folded
    return question.encode()[:QUESTION_BYTES].decode(errors="ignore")
