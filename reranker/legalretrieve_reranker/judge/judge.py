"""One language's pair judge, with its finders and thresholds, and their files."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Self

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from legalretrieve_reranker.judge.finders import AnswerFinder, PairFinder
from legalretrieve_reranker.judge.networks import CrossEncoder, LateCrossEncoder, network_of
from legalretrieve_reranker.judge.tokens import Pieces, ends_of
from legalretrieve_reranker.judge.transformer import Shape
from legalretrieve_reranker.model.bundle import SHIPPED
from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.model.runtime import fastest_dtype

FOLDER = SHIPPED / "judge"
_LOADING = Lock()
# In tokens. These take in 99% of the written sentences, and of the written searches.
SHORTEST_SENTENCE, LONGEST_SEARCH_TERM = 5, 9


@dataclass(frozen=True)
class Calibration:
    """A judge's weights and probability thresholds, fitted on cases that its network has not seen."""

    point: tuple[float, ...] = (1.0, 0.0, 0.0)  # weights of the network's logit, the finder's, and 1
    sharpness: float = 1.0  # the inverse temperature of the choice between agreeing, opposite and open
    read_from: float = 0.1  # the finder's probability below which a pair is not worth reading
    point_from: float = 0.5
    agrees_from: float = 0.8
    opposite_from: float = 0.6


class Relation(NamedTuple):
    """The probability that two sentences are on one point and, if so, that they agree or are opposites."""

    point: float
    agrees: float
    opposite: float
    point_by_reading: float  # from the network alone, without the finder


def point_logits(logits: Tensor) -> Tensor:
    return logits[:, :3].logsumexp(1) - logits[:, 3]


def _is_search_term(text: str, tokens: Sequence[int]) -> bool:
    """Tell words such as 借款, which take no side, from the sentences that the network learned from."""
    is_ended = text.rstrip("”\"')） ").endswith(tuple("。.!！;；"))
    return len(tokens) < (SHORTEST_SENTENCE if is_ended else LONGEST_SEARCH_TERM + 1)


class Judge(nn.Module):
    def __init__(self, pieces: Pieces, network: CrossEncoder | LateCrossEncoder) -> None:
        super().__init__()
        self.pieces, self.network, self.calibration = pieces, network, Calibration()
        self.pair_finder, self.answer_finder = PairFinder(), AnswerFinder()

    @torch.inference_mode()
    def read(self, pairs: Sequence[tuple[str, str]], proposed: Sequence[float]) -> list[Relation]:
        """Judge pairs of a query's sentence and a case's. `proposed` has the finder's logit for each."""
        if not pairs:
            return []
        tokens, longest = [(self.pieces.of(a), self.pieces.of(b)) for a, b in pairs], self.network.longest
        logits = self.network([(ends_of(a, longest), ends_of(b, longest)) for a, b in tokens]).cpu()
        own, finder, bias = self.calibration.point
        read = point_logits(logits)
        points = (own * read + finder * torch.tensor(proposed) + bias).sigmoid()
        ways = (self.calibration.sharpness * logits[:, :3]).softmax(1)
        # What was cut from a sentence may reverse it.
        ways[torch.tensor([max(map(len, pair)) > longest for pair in tokens]), 0] = 0
        ways[
            torch.tensor([_is_search_term(a, own) for (a, _), (own, _) in zip(pairs, tokens, strict=True)])
        ] = 0
        return list(map(Relation, points.tolist(), *ways[:, :2].T.tolist(), read.sigmoid().tolist()))

    def save(self, folder: Path, language: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        description = {
            "shape": asdict(self.network.transformer.shape),
            "calibration": asdict(self.calibration),
            "vocabulary": [(piece, round(score, 2)) for piece, score in self.pieces.vocabulary],
        }
        (folder / f"{language}.json").write_text(json.dumps(description, ensure_ascii=False), "utf-8")
        weights = compress(self.state_dict(), matrices="network.transformer.")
        (folder / f"{language}.safetensors").write_bytes(save(weights))

    @classmethod
    def load(cls, folder: Path, language: str) -> Self:
        description = json.loads((folder / f"{language}.json").read_bytes())
        with torch.device("meta"):
            judge = cls(Pieces(description["vocabulary"]), network_of(Shape(**description["shape"])))
        judge.load_state_dict(expand(load_file(folder / f"{language}.safetensors")), assign=True)
        judge.calibration = Calibration(**description["calibration"])
        return judge.eval().requires_grad_(False)


def shipped_judge(language: str, device: torch.device) -> Judge:
    """Return the language's judge, which serves every model and is loaded once."""
    with _LOADING:
        return _loaded(language, device)


@cache
def _loaded(language: str, device: torch.device) -> Judge:
    judge = Judge.load(FOLDER, language).to(device)
    judge.network.transformer.to(fastest_dtype(device))
    return judge
