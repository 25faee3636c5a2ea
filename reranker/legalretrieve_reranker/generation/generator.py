"""The door to generated explanations. Nothing here imports torch until a model has generators."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation.inputs import marked
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.runtime import choose_device, require_transformers
from legalretrieve_reranker.records import Comparison, Verdict
from legalretrieve_reranker.text.analysis import LANGUAGE_NAMES

if TYPE_CHECKING:
    import torch

    from legalretrieve_reranker.generation.chain import Chain

DESCRIPTION = "generation.json"
VERDICTS: tuple[Verdict, ...] = ("mismatch", "partial", "match")


@dataclass(frozen=True, slots=True)
class Generated:
    """The matcher's verdict, and what a language model wrote for it, which may be untrue of the cases."""

    verdict: Verdict
    probabilities: dict[Verdict, float]
    text: str


class Generator:
    """IOT-Match's stages two and three, trained for one `language`. Safe across threads."""

    def __init__(self, chain: "Chain") -> None:
        self._chain = chain
        self.language = chain.language

    @classmethod
    def of(cls, bundle: Bundle, device: "str | torch.device" = "auto") -> Self | None:
        """None if the model has no generators."""
        if bundle.folder / DESCRIPTION not in bundle.files:
            return None
        require_transformers()
        from legalretrieve_reranker.generation.chain import Chain

        return cls(Chain(bundle.folder, choose_device(device) if isinstance(device, str) else device))

    def explain(self, comparison: Comparison) -> Generated:
        """Write one explanation for each verdict from the comparison's rationales, and choose among them."""
        if comparison.language != self.language:
            trained, given = LANGUAGE_NAMES[self.language], LANGUAGE_NAMES[comparison.language]
            raise Error(f"the generators were trained on {trained}, and these cases are in {given}")
        candidates, chances = self._chain.run(*marked(comparison))
        best = chances.index(max(chances))
        return Generated(VERDICTS[best], dict(zip(VERDICTS, chances, strict=True)), candidates[best])
