"""Generated reasons for a comparison's verdict."""

import logging
from typing import Self

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation.chain import DESCRIPTION, Chain
from legalretrieve_reranker.generation.reading import ChainInput
from legalretrieve_reranker.generation.statements import composed
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import SHIPPED, Bundle
from legalretrieve_reranker.records import Comparison, Generated, Verdict
from legalretrieve_reranker.text.analysis import Analysis, analyse

# They are no part of the default model: they change no score, so an index need not hold them.
SHIPPED_GENERATORS = SHIPPED / "generators"
FORMAT_1_DESCRIPTION = "generation.json"
MOST_SENTENCES = 1000  # each is set against every other


class Generator:
    """IOT-Match's stages two and three, trained for one `language`. Safe across threads."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.language = chain.language

    @classmethod
    def of(cls, bundle: Bundle, device: object = "auto") -> Self:
        """Load the model's own generators, or else the shipped ones.

        They run on the CPU, whatever the `device`.
        """
        if bundle.folder / DESCRIPTION in bundle.files:
            return cls(Chain.load(bundle.folder))
        if bundle.folder / FORMAT_1_DESCRIPTION in bundle.files:
            logging.getLogger(__name__).warning(
                "The generators in %s are of an earlier release, so those that ship are used. "
                "To use your own, run `legalretrieve train generators` again.",
                bundle.folder,
            )
        return cls(Chain.load(SHIPPED_GENERATORS))

    def explain(self, comparison: Comparison) -> Generated:
        """Return the reason for a comparison's verdict, with an empty text if there is none to give.

        Raises `Error` if the comparison is in another language than the generators.
        """
        if comparison.language != self.language:
            trained, given = LANGUAGES[self.language].name, LANGUAGES[comparison.language].name
            raise Error(f"the generators were trained on {trained}, and these cases are in {given}")
        a, b = (analyse([sentence.text for sentence in side]) for side in (comparison.a, comparison.b))
        return self.write(a, b, comparison.verdict) or Generated(comparison.verdict, {}, "", [])

    def write(self, a: Analysis, b: Analysis, verdict: Verdict) -> Generated | None:
        """Return the reason for a verdict.

        None if there is none, or the texts are unlike the training data.
        """
        chain = self.chain
        if any(own.language != self.language or len(own.spans) > MOST_SENTENCES for own in (a, b)):
            return None
        cases = ChainInput(a), ChainInput(b)
        if any(case.kind not in chain.kinds for case in cases):
            return None
        draft = chain.draft(*map(chain.extract, cases))
        statements, probabilities = draft.candidates[verdict], chain.probabilities(draft)
        likeliest = max(probabilities, key=probabilities.__getitem__)
        if not statements or {verdict, likeliest} == {"match", "mismatch"}:
            return None
        return Generated(verdict, probabilities, composed(self.language, statements), statements)
