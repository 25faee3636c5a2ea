"""Stage three: train the matcher on out-of-fold candidates (IOT-Match, equations 16 to 19)."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.generation.inputs import Marked, Side, rationales
from legalretrieve_reranker.generation.matcher import Matcher, matcher_rows
from legalretrieve_reranker.generation.seq2seq import Read, Seq2Seq
from legalretrieve_training.generation.examples import Example, part
from legalretrieve_training.generation.settings import MatcherSettings
from legalretrieve_training.loop import Run, fit

HEAD_RATE, ENCODER_RATE = 1e-3, 2e-5
PATIENCE = 5


class Inputs(NamedTuple):
    """What a matcher may read: some of each case's sentences, the candidates, or both."""

    sentences: Callable[[Side], Side] | None
    candidates: bool


def _unmarked(side: Side) -> Side:
    return [Marked(None, text) for _, text in side]


def _others(side: Side) -> Side:
    return [sentence for sentence in side if not sentence.mark]


def _unaligned(side: Side) -> Side:
    return [Marked(mark.replace("I", "O"), text) for mark, text in side if mark]


# The paper's Table 4. a: all sentences; r: rationales; e: candidate explanations.
FULL = "r + e"
INPUTS = {
    "a - r": Inputs(_others, False),
    "a": Inputs(_unmarked, False),
    "r without alignments": Inputs(_unaligned, False),
    "r": Inputs(rationales, False),
    "e": Inputs(None, True),
    "a - r + e": Inputs(_others, True),
    "a + e": Inputs(_unmarked, True),
    FULL: Inputs(rationales, True),
}


def auxiliary_loss(joint: Tensor, candidates: Tensor, gold: Tensor) -> Tensor:
    """L_E + L_C, averaged over pairs. `joint` is MLP[s_X; s_Y] [N, W], `candidates` [N, 3, W], `gold` [N, W].

    L_E = Σ_k max(0, cos(joint, ê_k) − cos(joint, e)): the true explanation fits better than any candidate.
    L_C = Σ_k Σ_l max(0, cos(joint, ê_k of pair l) − cos(joint, ê_k)): a pair's own fit better than another's.
    """
    joint, candidates, gold = (functional.normalize(own, dim=-1) for own in (joint, candidates, gold))
    cosines = torch.einsum("nw,lkw->nlk", joint, candidates)
    own = cosines.diagonal().T
    explanation = (own - (joint * gold).sum(1, keepdim=True)).relu().sum()
    contrast = (cosines - own.unsqueeze(1)).relu().sum()
    return (explanation + contrast) / len(joint)


class MatcherTrainer:
    """One matcher and, unless it is frozen, its own copy of the encoder."""

    def __init__(
        self,
        base: Seq2Seq,
        frozen: Read | None,
        examples: Sequence[Example],
        name: str,
        settings: MatcherSettings,
        run: Run,
    ) -> None:
        self.name, self.inputs, self.settings, self.run = name, INPUTS[name], settings, run
        self.examples = examples
        self.reader = base if frozen else base.copy()
        self._read = frozen or self.reader.means
        run.random("new matcher")
        self.matcher = Matcher(base.width).to(base.device)
        choose = self.inputs.sentences or (lambda side: [])
        self._rows = {
            own: matcher_rows(
                base,
                choose(own.a),
                choose(own.b),
                [*own.candidates, own.explanation] if self.inputs.candidates else [""] * 4,
            )
            for own in examples
        }
        self._tuned = nn.ModuleList([self.matcher] if frozen else [self.matcher, self.reader.encoder])

    def fit(self) -> None:
        training, validation = part(self.examples, "training"), part(self.examples, "validation")
        groups = [
            {"params": module.parameters(), "lr": rate}
            for module, rate in zip(self._tuned, (HEAD_RATE, ENCODER_RATE), strict=False)
        ]

        def losses(random: np.random.Generator) -> Iterator[Tensor]:
            return map(self._loss, self._batches([training[at] for at in random.permutation(len(training))]))

        def validate() -> float:
            return -functional.cross_entropy(self.logits(validation), self._grades(validation)).item()

        optimiser = torch.optim.AdamW(groups, fused=True)
        fit(
            self.run,
            f"matcher on {self.name}",
            self._tuned,
            optimiser,
            losses,
            self.settings.epochs,
            validate=validate,
            patience=PATIENCE,
        )

    @torch.no_grad()
    def logits(self, examples: Sequence[Example]) -> Tensor:
        """The true explanation is not read."""
        return torch.cat([self.matcher(*self._embed(batch, texts=5)) for batch in self._batches(examples)])

    def _loss(self, batch: Sequence[Example]) -> Tensor:
        cases, explanations = self._embed(batch, texts=6)
        candidates, gold = explanations[:, :3], explanations[:, 3]
        loss = functional.cross_entropy(self.matcher(cases, candidates), self._grades(batch))
        if self.inputs.sentences and self.inputs.candidates:
            loss = loss + self.settings.auxiliary_weight * auxiliary_loss(
                self.matcher.join(cases), candidates, gold
            )
        return loss

    def _embed(self, batch: Sequence[Example], texts: int) -> tuple[Tensor, Tensor]:
        vectors = torch.stack(self._read([row for own in batch for row in self._rows[own][:texts]]))
        cases, explanations = self.matcher.embed(vectors.to(self.reader.device).view(len(batch), texts, -1))
        return cases * bool(self.inputs.sentences), explanations * self.inputs.candidates

    def _grades(self, examples: Sequence[Example]) -> Tensor:
        return torch.tensor([example.grade for example in examples], device=self.reader.device)

    def _batches(self, examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
        size = self.settings.batch_size
        return (examples[at : at + size] for at in range(0, len(examples), size))
